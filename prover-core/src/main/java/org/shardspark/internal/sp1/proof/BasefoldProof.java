package org.shardspark.internal.sp1.proof;

import java.util.List;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;

/** BaseFold's proof for the stacked columns. {@code columnOpenings} has one for each commitment. */
public record BasefoldProof(
    int batchWitness,
    List<Round> rounds,
    Ext finalValue,
    int queryWitness,
    List<MerkleOpening> columnOpenings,
    List<MerkleOpening> roundOpenings) {
  /** The batched polynomial with its last variable at 0 and 1, and its codeword's commitment. */
  public record Round(Ext atZero, Ext atOne, Digest commitment) {}
}
