package org.shardspark.internal.openvm.proof;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;

/** Opens all commitments at one point. */
public record WhirProof(int batchWitness, List<Round> rounds, List<Ext> finalCoefficients) {
  /**
   * Some folds, and queries to what was folded.
   *
   * @param folds each sumcheck polynomial at 1 and 2
   * @param folded absent in the last round
   * @param openings of each commitment in the first round, and then of the round before's codeword
   */
  public record Round(
      List<List<Ext>> folds,
      List<Integer> foldWitnesses,
      Optional<Folded> folded,
      int queryWitness,
      List<Opening> openings) {}

  /** The root of the folded polynomial's codeword, and its value outside the domain. */
  public record Folded(Digest root, Ext outOfDomain) {}

  /**
   * For each query, the 2^logFolding rows of its leaf, end to end, and the words of its path, from
   * the leaf's sibling up. A row of a folded codeword is the four words of one element.
   */
  public record Opening(int width, List<int[]> leaves, List<int[]> paths) {}
}
