package org.shardspark.internal.prover;

import org.shardspark.internal.backend.Share;
import org.shardspark.internal.field.Ext;

/** Adds up the partial sums of everyone who works on one shard. All of them get the same totals. */
public interface Reducer {
  /** For a prover that has the whole shard to itself. */
  Reducer ALONE =
      new Reducer() {
        @Override
        public Share share() {
          return Share.WHOLE;
        }

        @Override
        public Ext[] total(Ext[] partialSums) {
          return partialSums;
        }
      };

  /** The part of each sum that this prover computes. */
  Share share();

  Ext[] total(Ext[] partialSums);
}
