package org.shardspark.internal.check;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedColumn;

/** The values of some nodes on a few consecutive rows. It slides down a {@link Rows}. */
final class Strip {
  private static final int MAX_VALUES = 1 << 20;
  private static final int MAX_LENGTH = 256;

  private final Rows rows;
  private final Field field;
  private final List<Node> nodes;
  private final int[] needed;
  private final int[][] values;
  private final int capacity;
  private int firstRow;
  private int length;

  /** Starts before the first row. Only {@code wanted} nodes and their operands get values. */
  Strip(Rows rows, IntStream wanted) {
    this.rows = rows;
    this.field = rows.table().air().field();
    this.nodes = rows.table().air().nodes();
    this.needed = rows.table().air().withOperands(wanted).stream().toArray();
    this.capacity = Math.max(1, Math.min(MAX_LENGTH, MAX_VALUES / Math.max(1, needed.length)));
    this.values = new int[nodes.size()][];
    for (int node : needed) {
      values[node] = new int[capacity];
    }
    this.firstRow = rows.start();
  }

  /** Moves to the next rows, if there are any. */
  boolean advance() {
    firstRow += length;
    length = Math.min(capacity, rows.end() - firstRow);
    if (length == 0) {
      return false;
    }
    for (int node : needed) {
      evaluate(nodes.get(node), values[node]);
    }
    return true;
  }

  int firstRow() {
    return firstRow;
  }

  int length() {
    return length;
  }

  /** Valid below {@link #length}, until the strip moves. */
  int[] values(int node) {
    return values[node];
  }

  private void evaluate(Node node, int[] out) {
    Table table = rows.table();
    switch (node.op()) {
      case CONST -> Arrays.fill(out, node.a());
      case PUBLIC -> Arrays.fill(out, table.publicValues().get(node.a()));
      case MAIN -> table.main().get(node.a()).read(firstRow, length, out);
      case PREPROCESSED -> table.preprocessed().get(node.a()).read(firstRow, length, out);
      case ADD -> add(values[node.a()], values[node.b()], out);
      case SUB -> subtract(values[node.a()], values[node.b()], out);
      case MUL -> multiply(values[node.a()], values[node.b()], out);
      case NEG -> negate(values[node.a()], out);
      case MAIN_NEXT -> readNext(table.main().get(node.a()), out);
      case PREPROCESSED_NEXT -> readNext(table.preprocessed().get(node.a()), out);
      case FIRST_ROW -> Arrays.setAll(out, i -> firstRow + i == 0 ? 1 : 0);
      case LAST_ROW -> Arrays.setAll(out, i -> firstRow + i == table.height() - 1 ? 1 : 0);
      case TRANSITION -> Arrays.setAll(out, i -> firstRow + i == table.height() - 1 ? 0 : 1);
    }
  }

  /** The first row follows the last. */
  private void readNext(PackedColumn column, int[] out) {
    int below = Math.min(length, column.height() - 1 - firstRow);
    if (below < length) {
      column.read(0, 1, out);
      out[below] = out[0];
    }
    column.read(firstRow + 1, below, out);
  }

  private void add(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = field.add(a[i], b[i]);
    }
  }

  private void subtract(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = field.subtract(a[i], b[i]);
    }
  }

  private void multiply(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = field.multiply(a[i], b[i]);
    }
  }

  private void negate(int[] a, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = field.negate(a[i]);
    }
  }
}
