package org.shardspark.internal.sp1.wrap;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.BinaryWriter;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.sp1.compressed.NodeValues;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.system.RunClaim;

/**
 * SP1's {@code SP1WrapProof}: the last shard proof before gnark's, which is hashed over BN254.
 *
 * @param key that of the wrap program, and not the guest's
 */
public record WrapProof(VerifyingKey key, ShardProof proof) {
  static final Hashing HASHING = Bn254Poseidon2.INSTANCE;

  public static final ProofCodec<WrapProof> CODEC =
      new ProofCodec<>(ShardProofs.CODEC.maxBytes(), WrapProof::encode, WrapProof::parse);

  /** Throws {@link InvalidException} for anything that {@link #encode} does not write. */
  public static WrapProof decode(byte[] bytes) {
    return CODEC.decode(bytes);
  }

  public byte[] encode() {
    BinaryWriter out = new BinaryWriter();
    out.bytes(KeyCodec.encode(key, HASHING));
    out.bytes(ShardProofs.codec(HASHING).encode(proof));
    return out.toByteArray();
  }

  /** What it says of its run. Verify it first. */
  public RunClaim claim() {
    return NodeValues.claim(proof.publicValues());
  }

  private static WrapProof parse(byte[] bytes) {
    BinaryReader in = new BinaryReader(KOALA_BEAR, bytes);
    WrapProof proof = new WrapProof(KeyCodec.read(in, HASHING), ShardProofs.read(in, HASHING));
    in.finish();
    return proof;
  }
}
