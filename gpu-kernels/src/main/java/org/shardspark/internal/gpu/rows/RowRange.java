package org.shardspark.internal.gpu.rows;

import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.gpu.device.Gpu;

/** Rows of one table, as {@code row_range.cuh} has them. */
record RowRange(
    Pointer records,
    StructPointer<SharedWords> shared,
    Pointer cells,
    int recordWords,
    int recordRows,
    int height,
    int firstRow,
    int endRow) {
  record SharedWords(Pointer words, long length) {}

  int count() {
    return endRow - firstRow;
  }

  Grid grid() {
    return Grid.covering(count(), Gpu.THREADS);
  }
}
