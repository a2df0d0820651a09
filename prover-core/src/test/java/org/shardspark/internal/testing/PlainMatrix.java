package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.Order;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** A {@link Matrix} on the host, with its operations as their definitions state them. */
@SuppressWarnings("ArrayRecordComponent")
record PlainMatrix(int[] cells, int logHeight) {
  static PlainMatrix random(Samples samples, int logHeight, int width) {
    return new PlainMatrix(samples.cells(width << logHeight), logHeight);
  }

  static PlainMatrix stack(PackedTrace trace, int logHeight) {
    int[] cells =
        trace.columns().stream()
            .flatMap(List::stream)
            .flatMapToInt(column -> Arrays.stream(unpack(column)))
            .toArray();
    int padded = (int) Bits.roundUp(cells.length, 1 << logHeight);
    return new PlainMatrix(Arrays.copyOf(cells, padded), logHeight);
  }

  static PlainMatrix ofVector(int logHeight, IntFunction<Ext> entry) {
    int[] cells = new int[Ext.DEGREE << logHeight];
    for (int row = 0; row < 1 << logHeight; row++) {
      Ext value = entry.apply(row);
      for (int k = 0; k < Ext.DEGREE; k++) {
        cells[(k << logHeight) + row] = value.coefficient(k);
      }
    }
    return new PlainMatrix(cells, logHeight);
  }

  Matrix upload(Workspace workspace) {
    return workspace.upload(cells, logHeight);
  }

  int width() {
    return cells.length >> logHeight;
  }

  int get(int row, int column) {
    return cells[(column << logHeight) + row];
  }

  int[] column(int column) {
    return Arrays.copyOfRange(cells, column << logHeight, (column + 1) << logHeight);
  }

  Ext entry(int row) {
    return KOALA_BEAR.ext(leaf(row, 0), 0);
  }

  PlainMatrix dft(int logBlowup, int shift, Order order) {
    int[] values =
        IntStream.range(0, width())
            .flatMap(c -> Arrays.stream(NaiveDft.rows(column(c), logBlowup, shift, order)))
            .toArray();
    return new PlainMatrix(values, logHeight + logBlowup);
  }

  PlainMatrix fold(Ext beta) {
    return ofVector(logHeight - 1, j -> entry(2 * j).plus(beta.times(entry(2 * j + 1))));
  }

  int[] leaf(int leaf, int logRows) {
    int[] values = new int[width() << logRows];
    Arrays.setAll(values, i -> get((leaf << logRows) + i / width(), i % width()));
    return values;
  }

  /** Node 1 is the root, and node i has the children 2i and 2i + 1. */
  Digest[] tree(int logRowsPerLeaf) {
    int leaves = 1 << (logHeight - logRowsPerLeaf);
    Digest[] nodes = new Digest[2 * leaves];
    for (int i = nodes.length - 1; i > 0; i--) {
      nodes[i] =
          i >= leaves
              ? Poseidon2.of(KOALA_BEAR).hash(leaf(i - leaves, logRowsPerLeaf))
              : Poseidon2.of(KOALA_BEAR).compress(nodes[2 * i], nodes[2 * i + 1]);
    }
    return nodes;
  }

  private static int[] unpack(PackedColumn column) {
    int[] cells = new int[column.height()];
    column.read(0, cells.length, cells);
    return cells;
  }
}
