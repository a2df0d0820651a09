package org.shardspark.internal.cpu;

import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** Expands the columns of a packed trace into a stacked matrix. */
final class Unpacker {
  private static final int RUN = 1 << 12;

  private Unpacker() {}

  static CpuMatrix unpack(Field field, Workers workers, PackedTrace trace, int logHeight) {
    List<PackedColumn> columns = trace.columns().stream().flatMap(List::stream).toList();
    long[] starts = new long[columns.size() + 1];
    for (int c = 0; c < columns.size(); c++) {
      starts[c + 1] = starts[c] + columns.get(c).height();
    }
    long padded = Bits.roundUp(starts[columns.size()], 1L << logHeight);
    CpuMatrix stacked = new CpuMatrix(field, logHeight, (int) (padded >> logHeight));
    workers.forEach(
        columns.size(),
        () -> {
          int[] run = new int[RUN];
          return c -> unpack(columns.get(c), run, stacked.cells(), starts[c]);
        });
    return stacked;
  }

  private static void unpack(PackedColumn column, int[] run, Cells cells, long start) {
    for (int row = 0; row < column.height(); row += RUN) {
      int count = Math.min(RUN, column.height() - row);
      column.read(row, count, run);
      cells.write(start + row, run, count);
    }
  }
}
