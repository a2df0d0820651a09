package org.shardspark.internal.gpu.merkle;

import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Trees and grinding on a card. */
public record GpuMerkle(Gpu gpu, boolean lean) implements MerkleOperations {
  @Override
  public MerkleTree hashTree(Hashing hashing, Matrix matrix, int logRowsPerLeaf) {
    return GpuTree.of(gpu, hashing, matrix, logRowsPerLeaf, lean);
  }

  @Override
  public MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves) {
    return ((GpuTree) tree).open(gpu, matrix, leaves);
  }

  @Override
  public MerkleTree adopt(MerkleTree tree) {
    return ((GpuTree) tree).copyTo(gpu);
  }

  @Override
  public int grind(GrindingPuzzle puzzle) {
    return Grinder.leastWitness(gpu, puzzle);
  }

  @Override
  public MerkleTree hashCosets(Matrix codeword, int logCoset) {
    return GpuTree.ofCosets(gpu, codeword, logCoset);
  }
}
