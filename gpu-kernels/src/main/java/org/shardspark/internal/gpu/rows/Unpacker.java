package org.shardspark.internal.gpu.rows;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Copies a trace to the device as it is stored, and widens its cells there. */
final class Unpacker {
  private static final Kernel<Unpack> UNPACK = new Kernel<>("unpack", "unpack", Unpack.class);
  private static final int ROWS_PER_THREAD = 16;

  private record PackedColumn(int firstWord, int bits) {}

  private record Unpack(
      Pointer body,
      StructPointer<PackedColumn> columns,
      int height,
      int logStride,
      Pointer cells) {}

  private Unpacker() {}

  /** Columns that are shorter than 2^logLanes are spread over that many cells. */
  static GpuMatrix unpack(Gpu gpu, PackedTrace trace, int logHeight, int logLanes) {
    long cells = trace.tables().stream().mapToLong(table -> table.stackedCells(logLanes)).sum();
    GpuMatrix matrix =
        gpu.allocateMatrix(logHeight, (int) (Bits.roundUp(cells, 1L << logHeight) >> logHeight));
    unpack(gpu, trace, matrix.pointer(0), logLanes);
    gpu.queue().fill(matrix.address(cells), matrix.cells() - cells, 0);
    gpu.queue().finish();
    return matrix;
  }

  /** The trace is read until the queue has finished. */
  static void unpack(Gpu gpu, PackedTrace trace, Pointer start, int logLanes) {
    ByteBuffer packed = trace.body().duplicate().clear();
    // The kernel reads two words for each cell, even of a column that has none.
    try (Buffer body = gpu.arena().allocate(packed.capacity() + 2L * Integer.BYTES);
        StructArray<PackedColumn> columns =
            gpu.upload(PackedColumn.class, describeColumns(trace))) {
      gpu.queue().write(body.address(), packed);
      gpu.queue().fill(body.address() + packed.capacity(), 2, 0);
      int column = 0;
      Pointer cells = start;
      for (PackedTable table : trace.tables()) {
        if (table.logStride(logLanes) > 0) {
          gpu.queue().fill(cells.address(), table.stackedCells(logLanes), 0);
        }
        if (table.height() > 0 && table.width() > 0) {
          gpu.launch(
              UNPACK,
              gridOf(table),
              new Unpack(
                  body, columns.from(column), table.height(), table.logStride(logLanes), cells));
        }
        column += table.width();
        cells = cells.plus(table.stackedCells(logLanes) * Integer.BYTES);
      }
    }
  }

  private static Grid gridOf(PackedTable table) {
    int strips = Grid.covering(table.height(), ROWS_PER_THREAD * Gpu.THREADS).blocksX();
    return Grid.of(table.width(), Gpu.THREADS).withBlocksY(Math.min(strips, Grid.MAX_BLOCKS_Y));
  }

  private static List<PackedColumn> describeColumns(PackedTrace trace) {
    List<PackedColumn> columns = new ArrayList<>();
    int word = 0;
    for (PackedTable table : trace.tables()) {
      for (int column = 0; column < table.width(); column++) {
        columns.add(new PackedColumn(word, table.columnBits().get(column)));
        word += table.columnWords(column);
      }
    }
    return columns;
  }
}
