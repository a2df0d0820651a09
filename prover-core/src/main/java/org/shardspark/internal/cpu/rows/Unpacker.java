package org.shardspark.internal.cpu.rows;

import java.util.List;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** Expands the columns of a packed trace into a stacked matrix. */
final class Unpacker {
  private static final int RUN = 1 << 12;

  private Unpacker() {}

  /** Columns that are shorter than 2^logLanes are spread over that many cells. */
  static CpuMatrix unpack(
      Field field, Workers workers, PackedTrace trace, int logHeight, int logLanes) {
    long cells = trace.tables().stream().mapToLong(t -> t.stackedCells(logLanes)).sum();
    long padded = Bits.roundUp(cells, 1L << logHeight);
    CpuMatrix stacked = new CpuMatrix(field, logHeight, (int) (padded >> logHeight));
    unpack(workers, trace, stacked.cells(), 0, logLanes);
    return stacked;
  }

  /** Into cells that are 0, from {@code start} on. */
  static void unpack(Workers workers, PackedTrace trace, Cells cells, long start, int logLanes) {
    List<PackedColumn> columns = trace.columns().stream().flatMap(List::stream).toList();
    long[] starts = new long[columns.size() + 1];
    starts[0] = start;
    for (int c = 0; c < columns.size(); c++) {
      int height = columns.get(c).height();
      starts[c + 1] = starts[c] + (long) height * stride(height, logLanes);
    }
    workers.forEach(
        columns.size(),
        () -> {
          int[] run = new int[RUN];
          return c ->
              unpack(
                  columns.get(c), run, cells, starts[c], stride(columns.get(c).height(), logLanes));
        });
  }

  private static void unpack(PackedColumn column, int[] run, Cells cells, long start, int stride) {
    for (int row = 0; row < column.height(); row += RUN) {
      int count = Math.min(RUN, column.height() - row);
      column.read(row, count, run);
      if (stride == 1) {
        cells.write(start + row, run, count);
      } else {
        for (int i = 0; i < count; i++) {
          cells.set(start + (long) i * stride, run[i]);
        }
      }
    }
  }

  private static int stride(int height, int logLanes) {
    return 1 << Math.max(0, logLanes - Bits.logCeiling(height));
  }
}
