package org.shardspark.internal.gpu;

import java.util.List;
import java.util.stream.Collectors;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.Bits;

/** Launches the zerocheck's interpreter: once for each register tier, over all chips' chunks. */
record Interpreter(Gpu gpu, ChunkTable chunks, int points) {
  static final List<Integer> TIERS = List.of(32, 64, 128, 256, 512, 1024);

  private static final int TASK_BYTES = 3 * Integer.BYTES;

  /** Enough tasks to balance the card; with more, each gets more pairs instead. */
  private static final int TASKS_PER_MULTIPROCESSOR = 128;

  void sum(List<ChunkTable.Family> families, ZerocheckRound round) {
    families.stream()
        .collect(Collectors.groupingBy(Interpreter::tierOf))
        .forEach((tier, members) -> launch(tier, dispatch(members, round.index()), round));
  }

  private void launch(int tier, Struct dispatch, ZerocheckRound round) {
    String field = round.index() == 0 ? "base" : "ext";
    Grid grid = new Grid(dispatch.bytes() / TASK_BYTES, 1, Grid.WARP, points);
    try (Buffer tasks = gpu.upload(dispatch)) {
      gpu.launch(
          new Kernel("zerocheck_interpreter", "interpret_" + field + "_" + tier),
          grid,
          chunks.parameter(0, round, gpu.channel().sums()).pointer(tasks));
    }
  }

  private Struct dispatch(List<ChunkTable.Family> families, int round) {
    long allPairs = families.stream().mapToLong(family -> family.pairs(round).getSum()).sum();
    long mostTasks = (long) TASKS_PER_MULTIPROCESSOR * gpu.context().multiprocessors();
    int pairsPerTask = (int) Bits.roundUp(1 + allPairs / mostTasks, Grid.WARP);
    Struct tasks = new Struct();
    for (ChunkTable.Family family : families) {
      for (int i = 0; i < family.tables().size(); i++) {
        int pairs = family.tables().get(i).pairs(round);
        for (int pair = 0; pair < pairs; pair += pairsPerTask) {
          tasks.u32(family.first() + i).u32(pair).u32(Math.min(pair + pairsPerTask, pairs));
        }
      }
    }
    return tasks;
  }

  private static int tierOf(ChunkTable.Family family) {
    return TIERS.stream().filter(tier -> tier >= family.registers()).findFirst().orElseThrow();
  }
}
