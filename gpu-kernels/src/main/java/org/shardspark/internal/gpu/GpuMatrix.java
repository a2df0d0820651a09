package org.shardspark.internal.gpu;

import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.cuda.Buffer;

/** Cells in Montgomery form. */
record GpuMatrix(Buffer buffer, int logHeight, int width) implements Matrix {
  static GpuMatrix of(Matrix matrix) {
    return (GpuMatrix) matrix;
  }

  /** Where a column of one of {@code tables} starts, numbered as in {@link Chip}. */
  static long columnAddress(Tables tables, Tables.Table table, int column) {
    int mainWidth = table.chip().mainWidth();
    return column < mainWidth
        ? of(tables.main()).address(table.mainStart() + (long) column * table.height())
        : of(tables.preprocessed())
            .address(table.preprocessedStart() + (long) (column - mainWidth) * table.height());
  }

  int height() {
    return 1 << logHeight;
  }

  long cells() {
    return (long) width << logHeight;
  }

  long address(long cell) {
    return buffer.address() + cell * Integer.BYTES;
  }

  @Override
  public void close() {
    buffer.close();
  }
}
