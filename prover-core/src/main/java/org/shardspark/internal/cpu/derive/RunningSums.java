package org.shardspark.internal.cpu.derive;

import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;
import static org.shardspark.internal.backend.derive.GlobalTable.POINT;
import static org.shardspark.internal.backend.derive.GlobalTable.SUM_AFTER;
import static org.shardspark.internal.backend.derive.GlobalTable.SUM_BEFORE;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.cpu.device.Workers;

/**
 * The sums before and after each row of the Global chip. Pairs of points are added, the running
 * sums of the pairs are taken in the same way, and those give the points'. The levels of pairs have
 * fewer points in all than the table has rows, and lie in the columns that are filled last.
 */
record RunningSums(Workers workers, Cells cells, GlobalTable table) {
  /** One thread's tiles. */
  private final class Adder {
    private final CurveTiles curve = new CurveTiles();
    private final PointTile left = new PointTile();
    private final PointTile right = new PointTile();
    private final PointTile sum = new PointTile();

    /** pairs[i] = points[2i] + points[2i + 1]. */
    void addPairs(long points, long pairs, int first, int count) {
      left.read(cells, points + 2L * first, 2, table.height(), 0, count);
      right.read(cells, points + 2L * first + 1, 2, table.height(), 0, count);
      curve.add(sum, left, right, count);
      sum.write(cells, pairs + first, 1, table.height(), count);
    }

    /** sums[2i − 1] = pairSums[i − 1], or the origin, and sums[2i] is that plus points[2i]. */
    void spread(long points, long pairSums, long sums, int first, int count, int total) {
      int origins = first == 0 ? 1 : 0;
      left.fill(table.origin(), 0, origins);
      left.read(cells, pairSums + first + origins - 1, 1, table.height(), origins, count - origins);
      right.read(cells, points + 2L * first, 2, table.height(), 0, count);
      curve.add(sum, left, right, count);
      sum.write(cells, sums + 2L * first, 2, table.height(), count);
      int odd = Math.min(count, total / 2 - first);
      sum.read(cells, pairSums + first, 1, table.height(), 0, odd);
      sum.write(cells, sums + 2L * first + 1, 2, table.height(), odd);
    }

    void pad(int first, int count) {
      left.fill(table.origin(), 0, count);
      right.fill(table.filler(), 0, count);
      curve.add(sum, left, right, count);
      left.write(cells, table.cell(first, SUM_BEFORE), 1, table.height(), count);
      sum.write(cells, table.cell(first, SUM_AFTER), 1, table.height(), count);
    }
  }

  /** Returns the sum after the last message. There is less than a tile of padding. */
  List<Integer> fill(int messages) {
    scan(table.cell(0, POINT), messages, table.cell(0, SUM_AFTER), table.cell(0, SUM_BEFORE));
    for (int k = 0; k < 2 * DEGREE; k++) {
      cells.set(table.cell(0, SUM_BEFORE + k), table.origin().get(k));
      cells.copy(table.cell(1, SUM_BEFORE + k), cells, table.cell(0, SUM_AFTER + k), messages - 1);
    }
    new Adder().pad(messages, table.height() - messages);
    return messages == 0
        ? table.origin()
        : IntStream.range(0, 2 * DEGREE)
            .mapToObj(k -> cells.get(table.cell(messages - 1, SUM_AFTER + k)))
            .toList();
  }

  /** sums[i] = origin + points[0] + … + points[i]. The sums may replace the points. */
  private void scan(long points, int count, long sums, long spare) {
    if (count == 0) {
      return;
    }
    int pairs = count / 2;
    workers.forEachTile(
        pairs,
        () -> {
          Adder adder = new Adder();
          return first -> adder.addPairs(points, spare, first, Math.min(Tile.SIZE, pairs - first));
        });
    scan(spare, pairs, spare, spare + pairs);
    int evens = count - pairs;
    workers.forEachTile(
        evens,
        () -> {
          Adder adder = new Adder();
          return first ->
              adder.spread(points, spare, sums, first, Math.min(Tile.SIZE, evens - first), count);
        });
  }
}
