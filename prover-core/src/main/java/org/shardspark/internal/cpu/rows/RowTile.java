package org.shardspark.internal.cpu.rows;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Operation;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Term;
import org.shardspark.internal.rows.compiler.Piece;
import org.shardspark.internal.rows.compiler.Step;

/** Runs each step of a piece over many rows, in loops that the JVM vectorizes. For one thread. */
final class RowTile {
  static final int ROWS = 512;

  /**
   * What a table's rows are made from, and where they go.
   *
   * @param start the cell of its first row and column
   */
  record Table(
      RecordShape shape,
      LongBuffer records,
      List<LongBuffer> shared,
      Cells cells,
      long start,
      int height) {}

  private final Field field;
  private final Table table;
  private final long[][] registers = new long[Step.IMMEDIATE + 1][];
  private final int[] recordStarts = new int[ROWS];
  private final int[] cells = new int[ROWS];
  private int firstRow;
  private int count;

  RowTile(Field field, Table table) {
    this.field = field;
    this.table = table;
  }

  void fill(List<Piece> pieces, int first, int end) {
    firstRow = first;
    count = end - first;
    for (int i = 0; i < count; i++) {
      recordStarts[i] = (first + i) / table.shape().rows() * table.shape().words();
    }
    for (Piece piece : pieces) {
      for (Step step : piece.steps()) {
        run(piece, step);
      }
    }
  }

  private void run(Piece piece, Step step) {
    int arity = step.operation().arity();
    long[] a = operand(step, step.a(), arity > 0);
    if (step.operation() == Operation.STORE) {
      store(a, step.n(), piece.firstColumn() + step.target());
      return;
    }
    long[] b = operand(step, step.b(), arity > 1);
    long[] c = operand(step, step.c(), arity > 2);
    long[] out = register(step.target());
    switch (step.operation()) {
      case CONSTANT -> Arrays.fill(out, 0, count, step.immediate());
      case ROW -> Arrays.setAll(out, i -> (long) firstRow + i);
      case WORD -> readWord(out, piece.firstWord() + (int) step.immediate());
      case RECORD -> readRecord(out, a);
      case SHARED -> readShared(out, a, table.shared().get(step.n()));
      case FIELD_INVERSE -> invert(out, a);
      default -> TileLoops.run(field, step, out, a, b, c, count);
    }
  }

  private long[] operand(Step step, int register, boolean used) {
    long[] values = register(register);
    if (used && register == Step.IMMEDIATE) {
      Arrays.fill(values, 0, count, step.immediate());
    }
    return values;
  }

  private long[] register(int number) {
    if (registers[number] == null) {
      registers[number] = new long[ROWS];
    }
    return registers[number];
  }

  private void store(long[] values, int bitField, int column) {
    int offset = Term.offset(bitField);
    int mask = (int) Term.mask(Term.width(bitField));
    for (int i = 0; i < count; i++) {
      cells[i] = (int) (values[i] >>> offset) & mask;
    }
    table.cells().write(table.start() + (long) column * table.height() + firstRow, cells, count);
  }

  private void readWord(long[] out, int word) {
    LongBuffer records = table.records();
    for (int i = 0; i < count; i++) {
      out[i] = records.get(recordStarts[i] + word);
    }
  }

  private void readRecord(long[] out, long[] indexes) {
    LongBuffer records = table.records();
    int words = table.shape().words();
    for (int i = 0; i < count; i++) {
      long index = indexes[i];
      out[i] = index >= 0 && index < words ? records.get(recordStarts[i] + (int) index) : 0;
    }
  }

  private void readShared(long[] out, long[] indexes, LongBuffer words) {
    for (int i = 0; i < count; i++) {
      long index = indexes[i];
      out[i] = index >= 0 && index < words.limit() ? words.get((int) index) : 0;
    }
  }

  /** Inverts the product of those that are not 0, and takes it apart again from the last. */
  private void invert(long[] out, long[] values) {
    int[] productsBefore = cells;
    int product = 1;
    for (int i = 0; i < count; i++) {
      productsBefore[i] = product;
      product = values[i] == 0 ? product : field.multiply(product, (int) values[i]);
    }
    int inverse = field.inverse(product);
    for (int i = count - 1; i >= 0; i--) {
      int value = (int) values[i];
      out[i] = value == 0 ? 0 : field.multiply(inverse, productsBefore[i]);
      inverse = value == 0 ? inverse : field.multiply(inverse, value);
    }
  }
}
