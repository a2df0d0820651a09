package org.shardspark.internal.cpu.merkle;

import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Trees and grinding on the processor. */
public record CpuMerkle(Workers workers) implements MerkleOperations {
  @Override
  public MerkleTree hashTree(Hashing hashing, Matrix matrix, int logRowsPerLeaf) {
    return new CpuTree(workers, hashing, CpuMatrix.of(matrix), logRowsPerLeaf);
  }

  @Override
  public MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves) {
    return ((OpenableTree) tree).open(workers, CpuMatrix.of(matrix), leaves);
  }

  @Override
  public int grind(GrindingPuzzle puzzle) {
    return Grinder.leastWitness(workers, puzzle);
  }

  @Override
  public MerkleTree hashCosets(Matrix codeword, int logCoset) {
    return new CosetTree(workers, CpuMatrix.of(codeword), logCoset);
  }
}
