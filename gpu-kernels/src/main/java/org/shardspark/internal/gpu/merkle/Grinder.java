package org.shardspark.internal.gpu.merkle;

import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Tries witnesses in ascending batches, so that the least of a batch is the least of all. */
final class Grinder {
  private static final int NONE = -1;
  private static final int MAX_LOG_BATCH = 22;

  private Grinder() {}

  static int leastWitness(Gpu gpu, GrindingPuzzle puzzle) {
    // Four times the expected number of tries holds a witness 98% of the time.
    Grid grid = Grid.covering(1 << Math.min(puzzle.bits() + 2, MAX_LOG_BATCH), HashKernels.THREADS);
    HashKernels kernels = HashKernels.of(gpu, puzzle.hashing());
    try (Buffer least = gpu.upload(new Words().u32(NONE))) {
      for (int first = 0; first < gpu.field().p(); first += grid.blocksX() * HashKernels.THREADS) {
        kernels.grind(grid, puzzle, first, least);
        int witness = gpu.queue().read(least.address(), 1)[0];
        if (witness != NONE) {
          return witness;
        }
      }
    }
    throw new DeviceException("No witness has " + puzzle.bits() + " zero bits.", false, null);
  }
}
