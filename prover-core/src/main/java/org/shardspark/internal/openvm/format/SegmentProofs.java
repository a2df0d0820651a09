package org.shardspark.internal.openvm.format;

import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.openvm.proof.SegmentProof;

/** A {@link SegmentProof} in version 3 of OpenVM's codec. */
public final class SegmentProofs {
  /** 193 queries of 16 rows of 2,048 stacked columns, the most at OpenVM's presets, take 24 MiB. */
  public static final ProofCodec<SegmentProof> CODEC =
      new ProofCodec<>(ProofCodec.MAX_BYTES, ProofEncoder::encode, ProofDecoder::decode);

  static final int VERSION = 3;

  private SegmentProofs() {}
}
