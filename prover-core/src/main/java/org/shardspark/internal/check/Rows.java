package org.shardspark.internal.check;

import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a table from {@code start} to before {@code end}: one thread's piece of work. */
record Rows(Table table, int start, int end) {
  /** About a tenth of a second, against a millisecond to set up a {@link Strip}. */
  private static final int NODE_VALUES = 1 << 26;

  static Stream<Rows> split(Table table) {
    int length = NODE_VALUES / Math.max(1, table.air().nodes().size());
    return IntStream.iterate(0, start -> start < table.height(), start -> start + length)
        .mapToObj(start -> new Rows(table, start, Math.min(table.height(), start + length)));
  }
}
