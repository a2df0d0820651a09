package org.shardspark.internal.format;

import java.util.List;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** What a checksum cannot vouch for: that cells are field elements and spare bits are zero. */
final class CellRules {
  private static final int SCAN_WORDS = 1 << 11;

  private CellRules() {}

  static void check(Field field, PackedTrace trace) {
    int[] scratch = new int[SCAN_WORDS];
    List<List<PackedColumn>> tables = trace.columns();
    for (int table = 0; table < tables.size(); table++) {
      String chip = trace.tables().get(table).chip();
      for (int index = 0; index < tables.get(table).size(); index++) {
        PackedColumn column = tables.get(table).get(index);
        if (hasSpareBits(column)) {
          throw new MalformedException(
              "column " + index + " of chip " + chip + " has bits set past its last cell");
        }
        int row = column.bits() == Integer.SIZE ? firstOutsideField(field, column, scratch) : -1;
        if (row >= 0) {
          throw new MalformedException(
              "row " + row + ", column " + index + " of chip " + chip + " is outside the field");
        }
      }
    }
  }

  private static boolean hasSpareBits(PackedColumn column) {
    int used = (int) ((long) column.height() * column.bits() % Integer.SIZE);
    return used != 0 && column.words().get(column.words().capacity() - 1) >>> used != 0;
  }

  /** −1 if there is none. */
  private static int firstOutsideField(Field field, PackedColumn column, int[] scratch) {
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
