package org.shardspark.internal.testing.plain;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.blocks.BlockMap;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.trace.PackedColumn;
import org.shardspark.internal.trace.PackedTrace;

/** A {@link Matrix} on the host, with its operations as their definitions state them. */
@SuppressWarnings("ArrayRecordComponent")
public record PlainMatrix(Field field, int[] cells, int logHeight) {
  public static PlainMatrix random(Samples samples, int logHeight, int width) {
    return new PlainMatrix(samples.field(), samples.cells(width << logHeight), logHeight);
  }

  /** A column that is shorter than 2^logLanes is spread over that many cells. */
  public static PlainMatrix stack(Field field, PackedTrace trace, int logHeight, int logLanes) {
    int[] cells =
        trace.columns().stream()
            .flatMap(List::stream)
            .flatMapToInt(column -> Arrays.stream(spread(unpack(column), 1 << logLanes)))
            .toArray();
    int padded = (int) Bits.roundUp(cells.length, 1 << logHeight);
    return new PlainMatrix(field, Arrays.copyOf(cells, padded), logHeight);
  }

  public static PlainMatrix ofVector(Field field, int logHeight, IntFunction<Ext> entry) {
    int[] cells = new int[Ext.DEGREE << logHeight];
    for (int row = 0; row < 1 << logHeight; row++) {
      Ext value = entry.apply(row);
      for (int k = 0; k < Ext.DEGREE; k++) {
        cells[(k << logHeight) + row] = value.coefficient(k);
      }
    }
    return new PlainMatrix(field, cells, logHeight);
  }

  public Matrix upload(Workspace workspace) {
    return workspace.rows().upload(cells, logHeight);
  }

  public int width() {
    return cells.length >> logHeight;
  }

  public int get(int row, int column) {
    return cells[(column << logHeight) + row];
  }

  public int[] column(int column) {
    return Arrays.copyOfRange(cells, column << logHeight, (column + 1) << logHeight);
  }

  public Ext entry(int row) {
    return field.ext(leaf(row, 0), 0);
  }

  public PlainMatrix dft(int logBlowup, int shift, Order order) {
    int[] values =
        IntStream.range(0, width())
            .flatMap(c -> Arrays.stream(NaiveDft.rows(field, column(c), logBlowup, shift, order)))
            .toArray();
    return new PlainMatrix(field, values, logHeight + logBlowup);
  }

  public PlainMatrix fold(Ext beta) {
    return ofVector(field, logHeight - 1, j -> entry(2 * j).plus(beta.times(entry(2 * j + 1))));
  }

  int[] leaf(int leaf, int logRows) {
    int[] values = new int[width() << logRows];
    Arrays.setAll(values, i -> get((leaf << logRows) + i / width(), i % width()));
    return values;
  }

  public PlainMatrix map(BlockMap map) {
    int[] mapped = new int[cells.length];
    for (int i = 0; i < cells.length; i++) {
      int lane = i % map.lanes();
      for (int j = 0; j < map.lanes(); j++) {
        mapped[i] =
            field.add(
                mapped[i],
                field.multiply(map.weights()[lane * map.lanes() + j], cells[i - lane + j]));
      }
    }
    return new PlainMatrix(field, mapped, logHeight);
  }

  public PlainTree tree(Hashing hashing, int logRowsPerLeaf) {
    List<int[]> leaves =
        IntStream.range(0, 1 << (logHeight - logRowsPerLeaf))
            .mapToObj(i -> leaf(i, logRowsPerLeaf))
            .toList();
    return PlainTree.of(hashing, leaves, hashing::hash);
  }

  /** As {@link MerkleOperations#hashCosets}, for a bit-reversed codeword. */
  public PlainTree cosetTree(int logCoset) {
    int count = 1 << (logHeight - logCoset);
    List<int[]> leaves =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    IntStream.range(0, 1 << logCoset)
                        .flatMap(
                            t -> Arrays.stream(leaf(Bits.reverse(i + t * count, logHeight), 0)))
                        .toArray())
            .toList();
    return PlainTree.of(Poseidon2.of(field), leaves, leaf -> rootOfRows(leaf));
  }

  private Digest rootOfRows(int[] leaf) {
    List<int[]> rows =
        IntStream.range(0, leaf.length / width())
            .mapToObj(t -> Arrays.copyOfRange(leaf, t * width(), (t + 1) * width()))
            .toList();
    return PlainTree.of(Poseidon2.of(field), rows, Poseidon2.of(field)::hash).root();
  }

  private static int[] spread(int[] column, int lanes) {
    if (column.length == 0 || column.length >= lanes) {
      return column;
    }
    int stride = lanes / column.length;
    return IntStream.range(0, lanes).map(i -> i % stride == 0 ? column[i / stride] : 0).toArray();
  }

  private static int[] unpack(PackedColumn column) {
    int[] cells = new int[column.height()];
    column.read(0, cells.length, cells);
    return cells;
  }
}
