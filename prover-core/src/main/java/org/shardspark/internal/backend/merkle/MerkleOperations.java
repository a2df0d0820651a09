package org.shardspark.internal.backend.merkle;

import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** All that hashes: Merkle trees, their openings, and grinding. */
public interface MerkleOperations {
  /** A lean workspace keeps no more of {@link #hashTree}'s tree than is above so many levels. */
  int LEAN_DROPPED_LEVELS = 5;

  /** Leaf i is the hash of 2^logRowsPerLeaf consecutive rows, row after row. */
  MerkleTree hashTree(Hashing hashing, Matrix matrix, int logRowsPerLeaf);

  /** Opens some leaves of a tree. {@code matrix} has the contents that the tree was built from. */
  MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves);

  /** Another workspace's tree, for as long as this one is open. */
  default MerkleTree adopt(MerkleTree tree) {
    return tree;
  }

  /** The least witness. */
  int grind(GrindingPuzzle puzzle);

  /**
   * A tree over a bit-reversed codeword, for {@link #openLeaves}. With n leaves, leaf i has the
   * rows at ω^(i + t·n) for t below 2^logCoset, and its digest is the root of a tree over the
   * hashes of those rows. It has the field's own Poseidon2.
   */
  MerkleTree hashCosets(Matrix codeword, int logCoset);
}
