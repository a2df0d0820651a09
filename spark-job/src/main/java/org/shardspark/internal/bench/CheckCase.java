package org.shardspark.internal.bench;

import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.system.Shape;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** Times the check of a shard in which one cell is wrong, from its trace in host memory. */
record CheckCase(ShardChecker checker, Backend backend, PackedTrace trace, Shape shape) {
  /** A cell may be free on its row, or be read only by lookups that the row does not make. */
  private static final int CELLS_TRIED = 16;

  /** What the wrong cell breaks. */
  enum Fault {
    /** A constraint, and whatever lookups read it. */
    CONSTRAINT,
    /** Only lookups. */
    LOOKUP;

    boolean isIn(CheckReport report) {
      return !report.valid() && report.constraints().isEmpty() == (this == LOOKUP);
    }
  }

  /** Empty if none of the cells that are tried has that fault. The trace is left as it was. */
  Optional<Measurement> measure(Fault fault, Repetition repetition) {
    for (PackedColumn column : candidates(fault)) {
      flipMiddleCell(column);
      try {
        if (fault.isIn(checker.check(backend, 0, trace))) {
          return Optional.of(summarise(repetition.of(() -> timeSteps(fault))));
        }
      } finally {
        flipMiddleCell(column);
      }
    }
    return Optional.empty();
  }

  /** From the largest table on. In a column of 32 bits, a flip might leave the field. */
  private List<PackedColumn> candidates(Fault fault) {
    List<List<PackedColumn>> columns = trace.columns();
    return IntStream.range(0, columns.size())
        .boxed()
        .sorted(Comparator.comparingLong(t -> -shape.tables().get(t).cells()))
        .flatMap(t -> read(shape.tables().get(t).chip().air(), fault).mapToObj(columns.get(t)::get))
        .filter(column -> column.height() > 0 && column.bits() % Integer.SIZE != 0)
        .limit(CELLS_TRIED)
        .toList();
  }

  /** The main columns that constraints read, or that lookups read and constraints do not. */
  private static IntStream read(Air air, Fault fault) {
    BitSet columns = columnsOf(air, air.constraints().stream().mapToInt(Integer::intValue));
    if (fault == Fault.CONSTRAINT) {
      return columns.stream();
    }
    return columnsOf(air, air.lookupNodes()).stream().filter(column -> !columns.get(column));
  }

  private static BitSet columnsOf(Air air, IntStream roots) {
    BitSet columns = new BitSet();
    air.withOperands(roots).stream()
        .mapToObj(air.nodes()::get)
        .filter(node -> node.op() == Op.MAIN || node.op() == Op.MAIN_NEXT)
        .forEach(node -> columns.set(node.a()));
    return columns;
  }

  private static void flipMiddleCell(PackedColumn column) {
    long bit = (long) (column.height() / 2) * column.bits();
    int word = (int) (bit / Integer.SIZE);
    column.words().put(word, column.words().get(word) ^ 1 << (int) (bit % Integer.SIZE));
  }

  /** In milliseconds. */
  private Map<String, Double> timeSteps(Fault fault) {
    Map<String, Double> steps = new LinkedHashMap<>();
    long[] start = {System.nanoTime()};
    Consumer<String> ended =
        step -> {
          long now = System.nanoTime();
          steps.put(step, Measurement.millis(Duration.ofNanos(now - start[0])));
          start[0] = now;
        };
    if (!fault.isIn(checker.check(backend, 0, trace, ended))) {
      throw new InvalidException("A timed check has missed the wrong cell.");
    }
    ended.accept("report");
    return steps;
  }

  private Measurement summarise(List<Map<String, Double>> runs) {
    Map<String, Double> steps = new LinkedHashMap<>();
    for (String step : runs.get(0).keySet()) {
      steps.put(step, Measurement.median(runs, run -> run.getOrDefault(step, 0.0)));
    }
    double upload = Objects.requireNonNull(steps.remove(Stage.UPLOAD.label()));
    double total =
        Measurement.median(
            runs,
            run -> steps.keySet().stream().mapToDouble(step -> run.getOrDefault(step, 0.0)).sum());
    return new Measurement(Benchmark.OURS, total, upload, steps, backend.usedBytes());
  }
}
