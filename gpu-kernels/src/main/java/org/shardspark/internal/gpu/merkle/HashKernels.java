package org.shardspark.internal.gpu.merkle;

import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** The launches that depend on a {@link Hashing}. Their blocks have {@link #THREADS} threads. */
interface HashKernels {
  @Mirrors("HASH_THREADS")
  int THREADS = 128;

  /** As {@code tree.cuh} has them. */
  record Leaves(Pointer cells, int logHeight, int width, int logRowsPerLeaf) {
    Leaves(GpuMatrix matrix, int logRowsPerLeaf) {
      this(matrix.buffer(), matrix.logHeight(), matrix.width(), logRowsPerLeaf);
    }
  }

  static HashKernels of(Gpu gpu, Hashing hashing) {
    return hashing instanceof Bn254Poseidon2 ? new Bn254Kernels(gpu) : new FieldKernels(gpu);
  }

  /** Whether a tree holds its digests' words as they are, and not in Montgomery form. */
  boolean hasPlainNodes();

  void hashLeaves(Grid grid, Leaves leaves, Pointer tree);

  /** Fills so many levels, from the one of {@code count} nodes up. */
  void hashLevels(Grid grid, Pointer tree, int count, int levels);

  /** Lowers {@code least} to the least witness from {@code first} on that the grid finds. */
  void grind(Grid grid, GrindingPuzzle puzzle, int first, Pointer least);
}
