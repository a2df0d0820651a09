package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.MalformedException;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.sp1.machine.VerifyingKey;

/** A {@link VerifyingKey} as SP1 encodes it. */
public final class KeyCodec {
  public static final int PC_LIMBS = 3;
  public static final int POINT_ELEMENTS = 14;
  public static final int BYTES = (PC_LIMBS + POINT_ELEMENTS + Digest.LENGTH + 1) * Integer.BYTES;

  private KeyCodec() {}

  public static byte[] encode(VerifyingKey key) {
    return encode(key, Poseidon2.of(KOALA_BEAR));
  }

  public static byte[] encode(VerifyingKey key, Hashing hashing) {
    BinaryWriter out = new BinaryWriter();
    key.startPc().forEach(out::u32);
    key.initialSum().forEach(out::u32);
    DigestFormat.of(hashing).write(out, key.preprocessedCommitment().toArray());
    out.u32(key.untrustedPrograms());
    return out.toByteArray();
  }

  public static String digest(VerifyingKey key) {
    return Sha256.of(encode(key));
  }

  /** A key has no mark but its length, and that all its words are in the field. */
  public static boolean isKey(byte[] bytes) {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return bytes.length == BYTES
        && IntStream.range(0, BYTES / Integer.BYTES)
            .allMatch(word -> KOALA_BEAR.isCanonical(words.getInt(word * Integer.BYTES)));
  }

  public static VerifyingKey decode(byte[] bytes) {
    MalformedException.require(bytes.length == BYTES, "a key has " + BYTES + " bytes");
    return read(new BinaryReader(KOALA_BEAR, bytes));
  }

  public static VerifyingKey read(BinaryReader in) {
    return read(in, Poseidon2.of(KOALA_BEAR));
  }

  public static VerifyingKey read(BinaryReader in, Hashing hashing) {
    return new VerifyingKey(
        in.list(PC_LIMBS, in::element),
        in.list(POINT_ELEMENTS, in::element),
        DigestFormat.of(hashing).read(in),
        in.element());
  }
}
