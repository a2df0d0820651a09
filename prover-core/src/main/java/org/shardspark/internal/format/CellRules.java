package org.shardspark.internal.format;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** What a checksum cannot vouch for: that cells are field elements and spare bits are zero. */
final class CellRules {
  private static final int SCAN_WORDS = 1 << 11;

  /** A smaller table is scanned before other threads wake. */
  private static final int PARALLEL_WORDS = 1 << 19;

  private CellRules() {}

  static void check(Field field, PackedTrace trace) {
    List<List<PackedColumn>> tables = trace.columns();
    for (int table = 0; table < tables.size(); table++) {
      String chip = trace.tables().get(table).chip();
      List<PackedColumn> columns = tables.get(table);
      IntStream indices = IntStream.range(0, columns.size());
      (trace.tables().get(table).words() < PARALLEL_WORDS ? indices : indices.parallel())
          .mapToObj(
              index -> fault(field, columns.get(index), "column " + index + " of chip " + chip))
          .flatMap(Optional::stream)
          .findFirst()
          .ifPresent(
              cause -> {
                throw new MalformedException(cause);
              });
    }
  }

  private static Optional<String> fault(Field field, PackedColumn column, String name) {
    if (hasSpareBits(column)) {
      return Optional.of(name + " has bits set past its last cell");
    }
    int row = column.bits() == Integer.SIZE ? firstOutsideField(field, column) : -1;
    return row < 0
        ? Optional.empty()
        : Optional.of("row " + row + ", " + name + " is outside the field");
  }

  private static boolean hasSpareBits(PackedColumn column) {
    int used = (int) ((long) column.height() * column.bits() % Integer.SIZE);
    return used != 0 && column.words().get(column.words().capacity() - 1) >>> used != 0;
  }

  /** −1 if there is none. */
  private static int firstOutsideField(Field field, PackedColumn column) {
    int[] scratch = new int[Math.min(SCAN_WORDS, column.height())];
    for (int start = 0; start < column.height(); start += scratch.length) {
      int count = Math.min(scratch.length, column.height() - start);
      column.read(start, count, scratch);
      if (anyOutsideField(field.p() - 1, scratch, count)) {
        int row = 0;
        while (field.isCanonical(scratch[row])) {
          row++;
        }
        return start + row;
      }
    }
    return -1;
  }

  /** Without a branch, so that the JIT vectorises it. */
  private static boolean anyOutsideField(int largest, int[] cells, int count) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= cells[i] | (largest - cells[i]);
    }
    return signs < 0;
  }
}
