package org.shardspark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** The result of {@link Shardspark#cosetDft}: a column for each that was given, in their order. */
public final class Evaluations {
  private final int[] cells;
  private final int width;

  Evaluations(int[] cells, int width) {
    this.cells = cells;
    this.width = width;
  }

  public int height() {
    return cells.length / width;
  }

  public int width() {
    return width;
  }

  public int[] column(int index) {
    int start = Objects.checkIndex(index, width) * height();
    return Arrays.copyOfRange(cells, start, start + height());
  }

  /** Column after column, in four little-endian bytes for each cell. */
  public byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(cells.length * Integer.BYTES);
    bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(cells);
    return bytes.array();
  }
}
