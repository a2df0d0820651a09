package org.shardspark.internal.check;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Finds the first constraint that is not zero, by table, then row, then constraint. */
final class ConstraintCheck {
  private ConstraintCheck() {}

  static Optional<String> firstFailure(List<Rows> shard) {
    return shard.parallelStream()
        .map(ConstraintCheck::firstFailureIn)
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static Optional<String> firstFailureIn(Rows rows) {
    int[] constraints =
        rows.table().air().constraints().stream().mapToInt(Integer::intValue).toArray();
    Strip strip = new Strip(rows, Arrays.stream(constraints));
    while (strip.advance()) {
      int offset = strip.length();
      int failed = -1;
      for (int j = 0; j < constraints.length; j++) {
        int first = firstNonZero(strip.values(constraints[j]), offset);
        if (first < offset) {
          offset = first;
          failed = j;
        }
      }
      if (failed >= 0) {
        String place = rows.table().describe(strip.firstRow() + offset);
        int value = strip.values(constraints[failed])[offset];
        return Optional.of(
            "Constraint " + failed + " fails on " + place + ": it is " + value + ", not 0.");
      }
    }
    return Optional.empty();
  }

  /** {@code end} if there is none before it. */
  private static int firstNonZero(int[] values, int end) {
    int index = 0;
    while (index < end && values[index] == 0) {
      index++;
    }
    return index;
  }
}
