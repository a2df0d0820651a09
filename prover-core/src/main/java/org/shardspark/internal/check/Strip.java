package org.shardspark.internal.check;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Node;

/** The values of some nodes on a few consecutive rows. It slides down a {@link Rows}. */
final class Strip {
  private static final int MAX_VALUES = 1 << 20;
  private static final int MAX_LENGTH = 256;

  private final Rows rows;
  private final List<Node> nodes;
  private final int[] needed;
  private final int[][] values;
  private final int capacity;
  private int firstRow;
  private int length;

  /** Starts before the first row. Only {@code wanted} nodes and their operands get values. */
  Strip(Rows rows, IntStream wanted) {
    this.rows = rows;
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
      case MAIN_NEXT, PREPROCESSED_NEXT, FIRST_ROW, LAST_ROW, TRANSITION ->
          throw new IllegalArgumentException(node.op() + " has no value on a row alone");
    }
  }

  private static void add(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = KOALA_BEAR.add(a[i], b[i]);
    }
  }

  private static void subtract(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = KOALA_BEAR.subtract(a[i], b[i]);
    }
  }

  private static void multiply(int[] a, int[] b, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = KOALA_BEAR.multiply(a[i], b[i]);
    }
  }

  private static void negate(int[] a, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = KOALA_BEAR.negate(a[i]);
    }
  }
}
