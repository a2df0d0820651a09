package org.shardspark.internal.sp1.format;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.sp1.proof.ShardProof;

/** A {@link ShardProof} in SP1's bincode. */
public final class ShardProofs {
  /** Ten times SP1's proofs. */
  private static final int MAX_BYTES = 16 << 20;

  /** For all proofs but wrap. */
  public static final ProofCodec<ShardProof> CODEC = codec(Poseidon2.of(KOALA_BEAR));

  private ShardProofs() {}

  public static ProofCodec<ShardProof> codec(Hashing hashing) {
    return new ProofCodec<>(
        MAX_BYTES,
        proof -> ProofEncoder.encode(proof, hashing),
        bytes -> ProofDecoder.decode(bytes, hashing));
  }

  /** Reads one that lies among other fields. */
  public static ShardProof read(BinaryReader in) {
    return read(in, Poseidon2.of(KOALA_BEAR));
  }

  public static ShardProof read(BinaryReader in, Hashing hashing) {
    return ProofDecoder.read(in, hashing);
  }
}
