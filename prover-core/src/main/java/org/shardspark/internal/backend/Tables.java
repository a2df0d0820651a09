package org.shardspark.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.sp1.machine.ShardShape;

/** A shard's tables on a device, inside the stacked matrices of its two commitments. */
public record Tables(Matrix preprocessed, Matrix main, List<Table> tables) {
  /**
   * Row r of the chip's main column c is cell {@code mainStart + c·height + r} of the main matrix,
   * and likewise for its preprocessed columns. Rows past the height are zero.
   */
  public record Table(Chip chip, int height, long preprocessedStart, long mainStart) {}

  public static Tables of(ShardShape shape, Matrix preprocessed, Matrix main) {
    List<Table> tables = new ArrayList<>();
    long preprocessedStart = 0;
    long mainStart = 0;
    for (ShardShape.Table table : shape.tables()) {
      tables.add(new Table(table.chip(), table.height(), preprocessedStart, mainStart));
      preprocessedStart += (long) table.height() * table.chip().preprocessedWidth();
      mainStart += (long) table.height() * table.chip().mainWidth();
    }
    return new Tables(preprocessed, main, tables);
  }
}
