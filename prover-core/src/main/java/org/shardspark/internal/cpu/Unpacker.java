package org.shardspark.internal.cpu;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Expands the columns of a packed trace into a stacked matrix. */
final class Unpacker {
  /** A column's place in the body, in bytes, and in the matrix, in cells. */
  private record PackedColumn(int firstByte, int bits, int height, long firstCell) {}

  private Unpacker() {}

  static CpuMatrix unpack(Workers workers, PackedTrace trace, int logHeight) {
    List<PackedColumn> columns = new ArrayList<>();
    int bytes = 0;
    long cells = 0;
    for (PackedTable table : trace.tables()) {
      for (int c = 0; c < table.width(); c++) {
        columns.add(new PackedColumn(bytes, table.columnBits().get(c), table.height(), cells));
        bytes += Integer.BYTES * table.columnWords(c);
        cells += table.height();
      }
    }
    int width = (int) (Bits.roundUp(cells, 1L << logHeight) >> logHeight);
    CpuMatrix stacked = new CpuMatrix(logHeight, width);
    workers.forEach(
        columns.size(), () -> c -> unpack(trace.body(), columns.get(c), stacked.cells()));
    return stacked;
  }

  private static void unpack(ByteBuffer body, PackedColumn column, Cells cells) {
    long mask = (1L << column.bits()) - 1;
    int nextByte = column.firstByte();
    long window = 0;
    int windowBits = 0;
    for (int row = 0; row < column.height(); row++) {
      if (windowBits < column.bits()) {
        window |= Integer.toUnsignedLong(body.getInt(nextByte)) << windowBits;
        nextByte += Integer.BYTES;
        windowBits += Integer.SIZE;
      }
      cells.set(column.firstCell() + row, (int) (window & mask));
      window >>>= column.bits();
      windowBits -= column.bits();
    }
  }
}
