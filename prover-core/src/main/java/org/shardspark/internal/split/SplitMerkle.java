package org.shardspark.internal.split;

import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** A member hashes and opens only its own rows of a {@link SplitCodeword}. */
record SplitMerkle(Workspace own, Reducer reducer) implements MerkleOperations {
  @Override
  public MerkleTree hashTree(Hashing hashing, Matrix matrix, int logRowsPerLeaf) {
    return matrix instanceof SplitCodeword split
        ? new SplitTree(
            hashing,
            own.merkle().hashTree(hashing, split.part(), logRowsPerLeaf),
            split.logHeight() - logRowsPerLeaf,
            reducer)
        : own.merkle().hashTree(hashing, matrix, logRowsPerLeaf);
  }

  @Override
  public MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves) {
    return tree instanceof SplitTree split
        ? split.open(own, (SplitCodeword) matrix, leaves)
        : own.merkle().openLeaves(tree, matrix, leaves);
  }

  @Override
  public int grind(GrindingPuzzle puzzle) {
    return own.merkle().grind(puzzle);
  }

  @Override
  public MerkleTree hashCosets(Matrix codeword, int logCoset) {
    return own.merkle().hashCosets(codeword, logCoset);
  }
}
