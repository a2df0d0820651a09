package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.constraints.ChunkRound;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuFindings;
import org.shardspark.internal.gpu.device.View;
import org.shardspark.internal.gpu.zerocheck.InterpreterKernels.SpilledTasks;
import org.shardspark.internal.gpu.zerocheck.InterpreterKernels.Task;
import org.shardspark.internal.ptx.Reading;

/**
 * Launches the interpreter of constraints over all chips' chunks: once for those whose registers
 * are local, at the highest of their tiers, and once for each tier that spills.
 */
public record Interpreter(Gpu gpu, ChunkTable chunks) {
  public static final List<Integer> TIERS = List.of(32, 64, 128, 256, 512, 1024);

  /** The tiers above this have their registers in a {@link Spill}, and share one kernel. */
  static final int MAX_LOCAL_REGISTERS = Kernel.MAX_LOCAL_BYTES / Words.EXT_BYTES;

  private static final int ROW_THREADS = 128;

  /** Enough tasks to balance the card; with more, each gets more items instead. */
  private static final int TASKS_PER_MULTIPROCESSOR = 128;

  /** A table whose constraints are stored, each as a column of {@code values}. */
  record Derivation(StructPointer<View> columns, Pointer values, int height) {}

  /** A table whose constraints are checked. */
  public record Scanned(StructPointer<View> columns, Pointer publicValues, int firstItem) {}

  /** The kernels of one job, with their parameters for some tasks. */
  private record Job<L extends Record, S extends Record>(
      Map<Integer, Kernel<L>> local,
      Function<StructPointer<Task>, L> localParameters,
      Kernel<S> spilled,
      Function<SpilledTasks, S> spilledParameters) {}

  void sum(Launches launches, List<ChunkTable.Family> families, ZerocheckRound round, int points) {
    boolean extension = round.reading() == Reading.EXT_PAIRS;
    ChunkRound shared = chunks.parameter(0, round, gpu.channel().sums());
    plan(
        launches,
        new Job<>(
            extension ? InterpreterKernels.EXT : InterpreterKernels.BASE,
            tasks -> new InterpreterKernels.Interpret(shared, tasks),
            extension ? InterpreterKernels.EXT_SPILLED : InterpreterKernels.BASE_SPILLED,
            spill -> new InterpreterKernels.InterpretSpilled(shared, spill)),
        extension ? Words.EXT_BYTES : Integer.BYTES,
        families,
        round.items(),
        tasks -> round.grid(tasks, points));
  }

  /** Stores the constraints of every row. {@code tables} has an entry for each chip. */
  void derive(StructPointer<Derivation> tables, Buffer publicValues) {
    runOnRows(
        new Job<>(
            InterpreterKernels.DERIVE,
            tasks ->
                new InterpreterKernels.Derive(chunks.descriptors(), tables, publicValues, tasks),
            InterpreterKernels.DERIVE_SPILLED,
            spill ->
                new InterpreterKernels.DeriveSpilled(
                    chunks.descriptors(), tables, publicValues, spill)));
  }

  /** Notes the constraints that are not zero. {@code tables} has an entry for each chip. */
  public void findFailures(StructPointer<Scanned> tables, GpuFindings failures) {
    runOnRows(
        new Job<>(
            InterpreterKernels.FIND,
            tasks ->
                new InterpreterKernels.Find(
                    chunks.descriptors(), tables, failures.parameter(), tasks),
            InterpreterKernels.FIND_SPILLED,
            spill ->
                new InterpreterKernels.FindSpilled(
                    chunks.descriptors(), tables, failures.parameter(), spill)));
  }

  private void runOnRows(Job<?, ?> job) {
    try (Launches launches = new Launches(gpu)) {
      plan(
          launches,
          job,
          Integer.BYTES,
          chunks.families(),
          new Items(Items.ALL_ROWS, 0),
          tasks -> Grid.of(tasks, ROW_THREADS));
      launches.run();
    }
  }

  private <L extends Record, S extends Record> void plan(
      Launches launches,
      Job<L, S> job,
      int registerBytes,
      List<ChunkTable.Family> families,
      Items items,
      IntFunction<Grid> grid) {
    Map<Integer, List<ChunkTable.Family>> byLaunch =
        families.stream()
            .collect(
                Collectors.groupingBy(family -> Math.max(MAX_LOCAL_REGISTERS, tierOf(family))));
    for (List<ChunkTable.Family> members : byLaunch.values()) {
      int tier = members.stream().mapToInt(Interpreter::tierOf).max().orElseThrow();
      StructArray<Task> tasks = launches.upload(Task.class, dispatch(members, items));
      Grid all = grid.apply(tasks.size());
      Kernel<L> local = job.local().get(tier);
      if (local != null) {
        launches.add(local, all, job.localParameters().apply(tasks));
      } else {
        launches.addAllocating(() -> launchSpilled(job, all, tasks, tier, registerBytes));
      }
    }
  }

  private <S extends Record> void launchSpilled(
      Job<?, S> job, Grid all, StructArray<Task> tasks, int registers, int registerBytes) {
    try (Spill spill = Spill.of(gpu.arena(), all, registers * registerBytes)) {
      SpilledTasks spilled = new SpilledTasks(tasks, spill.memory(), tasks.size(), registers);
      gpu.launch(job.spilled(), spill.grid(), job.spilledParameters().apply(spilled));
    }
  }

  private List<Task> dispatch(List<ChunkTable.Family> families, Items wanted) {
    long allItems = families.stream().mapToLong(family -> family.items(wanted).getSum()).sum();
    long mostTasks = (long) TASKS_PER_MULTIPROCESSOR * gpu.context().multiprocessors();
    int itemsPerTask = (int) Bits.roundUp(1 + allItems / mostTasks, Grid.WARP);
    List<Task> tasks = new ArrayList<>();
    for (ChunkTable.Family family : families) {
      for (int i = 0; i < family.tables().size(); i++) {
        int items = wanted.of(family.tables().get(i));
        for (int item = 0; item < items; item += itemsPerTask) {
          tasks.add(new Task(family.first() + i, item, Math.min(item + itemsPerTask, items)));
        }
      }
    }
    return tasks;
  }

  private static int tierOf(ChunkTable.Family family) {
    return Math.max(TIERS.get(0), 1 << Bits.logCeiling(family.registers()));
  }
}
