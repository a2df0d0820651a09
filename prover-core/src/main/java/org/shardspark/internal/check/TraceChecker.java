package org.shardspark.internal.check;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Field;

/**
 * Finds where a shard breaks its machine's rules. It shares no code with the constraint compiler or
 * the back ends, so it can tell a bad trace from a fault of theirs. It reads the packed cells in
 * place and takes a few megabytes a thread.
 */
public final class TraceChecker {
  private TraceChecker() {}

  /**
   * Throws {@link InvalidException} for the first constraint that fails, or else for a tuple that
   * does not balance. There is at least one table.
   */
  public static void check(List<Table> shard, int threads) {
    List<Rows> rows = shard.stream().flatMap(Rows::split).toList();
    Field field = shard.get(0).air().field();
    // A parallel stream runs in the pool of the task that starts it.
    ForkJoinPool pool = new ForkJoinPool(threads);
    try {
      Optional<String> violation =
          pool.submit(
                  () ->
                      ConstraintCheck.firstFailure(rows)
                          .or(() -> new BalanceCheck(field).imbalance(rows)))
              .join();
      if (violation.isPresent()) {
        throw new InvalidException(violation.get());
      }
    } finally {
      pool.shutdown();
    }
  }
}
