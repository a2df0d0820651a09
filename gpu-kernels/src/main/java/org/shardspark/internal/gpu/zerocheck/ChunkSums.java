package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.ptx.Reading;

/**
 * Adds the constraints' sums at X = 0, 2, 3, … to slots 2, 3, 4, …, or those of each lane to its
 * own.
 */
final class ChunkSums implements Resource {

  /** Compiled code adds up to 2^31 to a 64-bit counter for each pair of each chunk. */
  private static final long MAX_COMPILED_PAIRS = 1L << 32;

  private final Gpu gpu;
  private final ChunkCompiler compiler;
  private final ChunkTable chunks;
  private final int points;

  ChunkSums(Gpu gpu, ChunkCompiler compiler, List<ZerocheckTables.Entry> tables, int points) {
    this.gpu = gpu;
    this.compiler = compiler;
    this.chunks = new ChunkTable(gpu, tables);
    this.points = points;
  }

  Launches plan(ZerocheckRound round) {
    Launches launches = new Launches(gpu);
    List<ChunkTable.Family> interpreted = new ArrayList<>();
    long compiledPairs = 0;
    for (ChunkTable.Family family : chunks.families()) {
      long pairs =
          family.items(round.items()).getSum() * (round.reading() == Reading.LANES ? points : 1);
      Optional<Kernel<ChunkCompiler.RunCompiled>> kernel =
          compiler.kernel(
              new ChunkCompiler.Variant(gpu.field(), family.shape(), round.reading(), points),
              family.registers(),
              family.costly(),
              pairs);
      if (kernel.isPresent() && compiledPairs + pairs < MAX_COMPILED_PAIRS) {
        compiledPairs += pairs;
        addCompiled(launches, kernel.get(), family, round);
      } else {
        interpreted.add(family);
      }
    }
    new Interpreter(gpu, chunks).sum(launches, interpreted, round, points);
    return launches;
  }

  @Override
  public void close() {
    chunks.close();
  }

  private void addCompiled(
      Launches launches,
      Kernel<ChunkCompiler.RunCompiled> kernel,
      ChunkTable.Family family,
      ZerocheckRound round) {
    long mostPairs = family.items(round.items()).getMax();
    int tiles = Grid.covering(mostPairs, Grid.WARP).blocksX();
    int count = family.tables().size();
    Grid grid = round.grid(Math.multiplyExact(tiles, count), points);
    launches.add(
        kernel,
        grid,
        new ChunkCompiler.RunCompiled(
            chunks.parameter(family.first(), round, gpu.channel().sums()), count));
  }
}
