package org.shardspark.internal.gpu.merkle;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.cuda.Aligned;
import org.shardspark.internal.cuda.Fp;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Launches {@code merkle.cu}, which hashes with the field's own Poseidon2. */
record FieldKernels(Gpu gpu) implements HashKernels {
  private static final Kernel<HashLeaves> HASH_LEAVES =
      new Kernel<>("merkle", "hash_leaves", HashLeaves.class);
  private static final Kernel<HashCosets> HASH_COSETS =
      new Kernel<>("merkle", "hash_cosets", HashCosets.class);
  private static final Kernel<HashLevels> HASH_LEVELS =
      new Kernel<>("merkle", "hash_levels", HashLevels.class);
  private static final Kernel<Grind> GRIND = new Kernel<>("merkle", "grind", Grind.class);

  @Mirrors("1 << merkle::LOG_COSET_ROWS")
  private static final int COSET_ROWS_PER_BLOCK = 512;

  private record HashLeaves(Leaves leaves, Pointer tree) {}

  private record HashCosets(Leaves leaves, int part, int logCount, Pointer tree) {}

  private record HashLevels(Pointer tree, int count, int levels) {}

  private record Grind(
      @Length(Poseidon2.WIDTH) @Aligned(16) List<Fp> state,
      int lane,
      int bits,
      int first,
      Pointer least) {}

  @Override
  public boolean hasPlainNodes() {
    return false;
  }

  @Override
  public void hashLeaves(Grid grid, Leaves leaves, Pointer tree) {
    gpu.launch(HASH_LEAVES, grid, new HashLeaves(leaves, tree));
  }

  /** For one of some equal parts of a codeword. */
  void hashCosets(Leaves leaves, int part, Heap tree) {
    Grid grid = Grid.covering(1L << leaves.logHeight(), COSET_ROWS_PER_BLOCK).withThreads(THREADS);
    gpu.launch(HASH_COSETS, grid, new HashCosets(leaves, part, tree.logLeaves(), tree.nodes()));
  }

  @Override
  public void hashLevels(Grid grid, Pointer tree, int count, int levels) {
    gpu.launch(HASH_LEVELS, grid, new HashLevels(tree, count, levels));
  }

  @Override
  public void grind(Grid grid, GrindingPuzzle puzzle, int first, Pointer least) {
    List<Fp> state =
        Arrays.stream(puzzle.state()).mapToObj(lane -> Fp.of(gpu.field(), lane)).toList();
    gpu.launch(GRIND, grid, new Grind(state, puzzle.place(), puzzle.bits(), first, least));
  }
}
