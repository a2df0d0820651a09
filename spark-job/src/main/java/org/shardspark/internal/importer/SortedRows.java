package org.shardspark.internal.importer;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;
import org.shardspark.internal.failure.BadInputException;

/** Joins the blocks of one input and one shard into columns, in the order of their keys. */
final class SortedRows implements IndexedSortable {
  private final Input input;
  private final long[][] keys;
  private final int[][] columns;

  /** The rows as they came, in the order that they have so far. */
  private final int[] order;

  private SortedRows(Input input, int height) {
    this.input = input;
    this.keys = new long[input.keyCount()][height];
    this.columns = new int[input.columns().size()][height];
    this.order = IntStream.range(0, height).toArray();
  }

  /** Empties the queue. */
  static List<int[]> of(Input input, int shard, Queue<Block> blocks, int height) {
    SortedRows rows = new SortedRows(input, height);
    for (int row = 0; !blocks.isEmpty(); ) {
      row = rows.add(blocks.remove().rows(), row);
    }
    if (IntStream.range(1, height).anyMatch(row -> rows.compare(row - 1, row) >= 0)) {
      new QuickSort().sort(rows, 0, height);
      rows.refuseTies(shard);
      rows.arrange();
    }
    return List.of(rows.columns);
  }

  @Override
  public int compare(int a, int b) {
    for (long[] key : keys) {
      int sign = Long.compare(key[order[a]], key[order[b]]);
      if (sign != 0) {
        return sign;
      }
    }
    return 0;
  }

  @Override
  public void swap(int a, int b) {
    int row = order[a];
    order[a] = order[b];
    order[b] = row;
  }

  private int add(ByteBuffer block, int first) {
    int row = first;
    for (; block.hasRemaining(); row++) {
      for (long[] key : keys) {
        key[row] = block.getLong();
      }
      for (int[] column : columns) {
        column[row] = block.getInt();
      }
    }
    return row;
  }

  private void refuseTies(int shard) {
    for (int i = 1; i < order.length; i++) {
      if (compare(i - 1, i) == 0) {
        int row = order[i];
        throw new BadInputException(
            "%s: Two rows of shard %s tie in the order, at %s. Order by columns that tell all rows apart."
                .formatted(
                    input.subject(), shard, input.describeKeys(keys.length, k -> keys[k][row])));
      }
    }
  }

  private void arrange() {
    for (int c = 0; c < columns.length; c++) {
      int[] unsorted = columns[c];
      columns[c] = IntStream.of(order).map(row -> unsorted[row]).toArray();
    }
  }
}
