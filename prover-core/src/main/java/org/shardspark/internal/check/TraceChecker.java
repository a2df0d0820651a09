package org.shardspark.internal.check;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/**
 * Finds where a shard breaks its machine's rules. It shares no code with the constraint compiler or
 * the back ends, so it can tell a bad trace from a fault of theirs. It reads the packed cells in
 * place and takes a few megabytes a thread.
 */
public final class TraceChecker {
  private final Machine machine;
  private final PackedTrace preprocessed;
  private final int threads;

  public TraceChecker(Machine machine, PackedTrace preprocessed, int threads) {
    this.machine = machine;
    this.preprocessed = preprocessed;
    this.threads = threads;
  }

  /**
   * Throws {@link InvalidException} for the first constraint that fails, or else for a tuple that
   * does not balance. The shard's header must have been checked against the machine.
   */
  public void check(PackedTrace shard) {
    List<Rows> rows = tables(shard).stream().flatMap(Rows::split).toList();
    // A parallel stream runs in the pool of the task that starts it.
    ForkJoinPool pool = new ForkJoinPool(threads);
    try {
      Optional<String> violation =
          pool.submit(
                  () -> ConstraintCheck.firstFailure(rows).or(() -> BalanceCheck.imbalance(rows)))
              .join();
      if (violation.isPresent()) {
        throw new InvalidException(violation.get());
      }
    } finally {
      pool.shutdown();
    }
  }

  private List<Table> tables(PackedTrace shard) {
    List<Table> tables = new ArrayList<>();
    tables.add(Table.ofPublicValues(machine.publicValues().air(), shard.publicValues()));
    Iterator<List<PackedColumn>> fixed = preprocessed.columns().iterator();
    Iterator<List<PackedColumn>> main = shard.columns().iterator();
    for (ShardShape.Table table : ShardShape.of(machine, shard.tables()).tables()) {
      Chip chip = table.chip();
      tables.add(
          new Table(
              Optional.of(chip.name()),
              chip.air(),
              table.height(),
              chip.preprocessedWidth() > 0 ? fixed.next() : List.of(),
              main.next(),
              shard.publicValues()));
    }
    return tables;
  }
}
