package org.shardspark.internal.format;

import org.shardspark.internal.proof.ShardProof;

/** A {@link ShardProof} in SP1's bincode. */
public final class ShardProofs {
  /** The limit is ten times SP1's proofs. */
  public static final ProofCodec<ShardProof> CODEC =
      new ProofCodec<>(16 << 20, ProofEncoder::encode, ProofDecoder::decode);

  private ShardProofs() {}
}
