package org.shardspark.internal.trace;

import java.util.List;

/** One chip's columns in a {@link PackedTrace}: their height and the bits per cell of each. */
public record PackedTable(String chip, int height, List<Integer> columnBits) {
  public int width() {
    return columnBits.size();
  }

  /** How many 32-bit words a column fills. */
  public int columnWords(int column) {
    return (int) (((long) height * columnBits.get(column) + Integer.SIZE - 1) / Integer.SIZE);
  }
}
