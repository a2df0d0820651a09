package org.shardspark.internal.cpu.device;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** A matrix on the heap. Closing it lets the collector have its cells. */
public final class CpuMatrix implements Matrix {
  private final Field field;
  private final int logHeight;
  private final int width;
  private @Nullable Cells cells;

  /** All zero. */
  public CpuMatrix(Field field, int logHeight, int width) {
    this.field = field;
    this.logHeight = logHeight;
    this.width = width;
    this.cells = new Cells(field, (long) width << logHeight);
  }

  public static CpuMatrix of(Matrix matrix) {
    return (CpuMatrix) matrix;
  }

  @Override
  public int logHeight() {
    return logHeight;
  }

  @Override
  public int width() {
    return width;
  }

  public Field field() {
    return field;
  }

  public int height() {
    return 1 << logHeight;
  }

  public Cells cells() {
    return Objects.requireNonNull(cells, "The matrix is closed");
  }

  public long cell(int row, int column) {
    return ((long) column << logHeight) + row;
  }

  public int get(int row, int column) {
    return cells().get(cell(row, column));
  }

  /** The cells of a group of 2^logRows rows, row after row. */
  public int[] rows(int group, int logRows) {
    int[] values = new int[width << logRows];
    Arrays.setAll(values, i -> get((group << logRows) + i / width, i % width));
    return values;
  }

  public Column column(int column) {
    return Column.ofBase(cells(), cell(0, column), height());
  }

  /** The four columns as one vector over the extension. */
  public Column vector() {
    return new Column(cells(), 0, height(), Ext.DEGREE, height());
  }

  @Override
  public void close() {
    cells = null;
  }
}
