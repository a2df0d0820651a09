package org.shardspark.internal.sp1.compressed;

import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.format.MalformedException.require;

import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;

/** What SP1's prover records as {@code shrink_input.bin}: a compressed proof with no output. */
public final class ShrinkInput {
  private ShrinkInput() {}

  /** Throws {@link InvalidException} for anything else. */
  public static RecursionProof decode(byte[] bytes) {
    return ProofCodec.decoding(() -> parse(bytes));
  }

  private static RecursionProof parse(byte[] bytes) {
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    require(in.u64() == 1, "it does not hold one proof");
    VerifyingKey key = KeyCodec.read(in);
    ShardProof proof = RecursionProof.readShardProof(in);
    require(in.u8() == 1, "it is not marked as complete");
    require(in.u64() == 1, "it does not hold one path");
    KeyPath path = KeyPath.read(in);
    require(
        in.u64() == 1 && in.digest().equals(KeyDigests.of(key)),
        "it does not end with the digest of its key");
    require(in.digest().equals(KeyPath.ROOT), "it names another tree of allowed keys");
    in.finish();
    return new RecursionProof(key, proof, path);
  }
}
