package org.shardspark.internal.sp1.proof;

import java.util.List;
import org.shardspark.internal.hash.Digest;

/** SP1's core proof of one shard. {@code heights} go with the chips of the zerocheck's values. */
public record ShardProof(
    List<Integer> publicValues,
    Digest mainCommitment,
    List<Integer> heights,
    GkrProof gkr,
    ZerocheckProof zerocheck,
    JaggedProof jagged) {

  /** The grinding witnesses, in the transcript's order. */
  public List<Integer> witnesses() {
    BasefoldProof basefold = jagged.basefold();
    return List.of(gkr.witness(), basefold.batchWitness(), basefold.queryWitness());
  }
}
