package org.shardspark.internal.openvm.machine;

import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Bits;

/** The layout of one commitment: columns end to end, then zeros, cut into stacked columns. */
public record Stack(Parameters parameters, List<Part> parts) {
  /**
   * Some columns of a table, numbered as in {@link Chip}.
   *
   * @param table its place in trace order
   */
  public record Part(int table, int firstColumn, int width, int logRows) {
    public long cells() {
      return (long) width << logRows;
    }
  }

  public long cells() {
    return parts.stream().mapToLong(Part::cells).sum();
  }

  public long paddedCells() {
    return Bits.roundUp(cells(), 1L << parameters.logStackingHeight());
  }

  public int width() {
    return Math.toIntExact(paddedCells() >> parameters.logStackingHeight());
  }
}
