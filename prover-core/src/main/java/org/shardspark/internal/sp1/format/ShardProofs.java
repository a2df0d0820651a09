package org.shardspark.internal.sp1.format;

import org.shardspark.internal.format.BinaryReader;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.sp1.proof.ShardProof;

/** A {@link ShardProof} in SP1's bincode. */
public final class ShardProofs {
  /** The limit is ten times SP1's proofs. */
  public static final ProofCodec<ShardProof> CODEC =
      new ProofCodec<>(16 << 20, ProofEncoder::encode, ProofDecoder::decode);

  private ShardProofs() {}

  /** Reads one that lies among other fields. */
  public static ShardProof read(BinaryReader in) {
    return ProofDecoder.read(in);
  }
}
