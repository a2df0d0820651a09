package org.shardspark.internal.sp1.compressed;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.shardspark.internal.sp1.format.KeyCodec;

/**
 * The files that hold proofs of SP1's. None has a mark of its own. They differ in their first word,
 * and in where the first list of public values begins, whose length is always the same.
 */
public enum FileKind {
  /** {@link CompressedProof}, or what would be one if it were intact and of this version. */
  COMPRESSED,
  /** {@link RecursionProof}. */
  BARE,
  /** {@link ShrinkInput}. */
  SHRINK_INPUT,
  WRAP,
  /** One shard's file, from a folder. */
  SHARD,
  /** This and the next two are the other variants of the SDK's file. */
  CORE,
  PLONK,
  GROTH16,
  UNKNOWN;

  /** Enough to tell them apart. */
  public static final int HEAD_BYTES = 128;

  /** A digest over BN254 is written with its length. */
  private static final int WRAP_KEY_BYTES = KeyCodec.BYTES + Long.BYTES;

  /** Of a number below 2^256, which is the first field of a proof of gnark's. */
  private static final int MAX_DIGITS = 78;

  public static FileKind of(byte[] head) {
    ByteBuffer bytes =
        ByteBuffer.wrap(Arrays.copyOf(head, HEAD_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
    IntPredicate valuesAt = offset -> bytes.getLong(offset) == NodeValues.COUNT;
    long next = bytes.getLong(Integer.BYTES);
    boolean numberFollows = next > 0 && next <= MAX_DIGITS;
    return switch (bytes.getInt(0)) {
      case 0 -> {
        if (next != 0) {
          yield valuesAt.test(Integer.BYTES + Long.BYTES) ? CORE : UNKNOWN;
        }
        if (valuesAt.test(KeyCodec.BYTES)) {
          yield BARE;
        }
        yield valuesAt.test(WRAP_KEY_BYTES) ? WRAP : UNKNOWN;
      }
      case CompressedProof.VARIANT ->
          valuesAt.test(Long.BYTES + KeyCodec.BYTES) ? SHRINK_INPUT : COMPRESSED;
      case 2 -> numberFollows ? PLONK : UNKNOWN;
      case 3 -> numberFollows ? GROTH16 : UNKNOWN;
      default -> valuesAt.test(0) ? SHARD : UNKNOWN;
    };
  }
}
