package org.shardspark.internal.cpu.derive;

import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;
import static org.shardspark.internal.backend.derive.GlobalTable.IS_RECEIVE;
import static org.shardspark.internal.backend.derive.GlobalTable.KIND;
import static org.shardspark.internal.backend.derive.GlobalTable.MAX_OFFSET;
import static org.shardspark.internal.backend.derive.GlobalTable.MAX_RECEIVED;
import static org.shardspark.internal.backend.derive.GlobalTable.OFFSET;
import static org.shardspark.internal.backend.derive.GlobalTable.POINT;
import static org.shardspark.internal.backend.derive.GlobalTable.SIGN_BYTES;
import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.hash.Poseidon2.RATE;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.cpu.merkle.KoalaBearBatch;

/**
 * Finds the offsets and the points of the Global chip's rows, for one thread. Half the tries fail,
 * so the rows that are left are packed into tiles anew for each offset.
 */
final class PointSearch {
  private final Cells cells;
  private final GlobalTable table;
  private final KoalaBearBatch hash = new KoalaBearBatch();
  private final CurveTiles curve = new CurveTiles();
  private final PointTile point = new PointTile();
  private final double[][] square = SepticTiles.tile();
  private final double[] isSquare = new double[Tile.SIZE];

  PointSearch(Cells cells, GlobalTable table) {
    this.cells = cells;
    this.table = table;
  }

  /** If no offset serves, which has a chance of 2^−253, a row is left with a false point. */
  void find(int firstRow, int endRow) {
    int[] open = IntStream.range(firstRow, endRow).toArray();
    for (int offset = 0; offset <= MAX_OFFSET && open.length > 0; offset++) {
      for (int row : open) {
        cells.set(table.cell(row, OFFSET), offset);
      }
      IntStream.Builder onCurve = IntStream.builder();
      IntStream.Builder failed = IntStream.builder();
      forEachTile(open, rows -> findX(rows, onCurve, failed));
      forEachTile(onCurve.build().toArray(), rows -> findY(rows, failed));
      open = failed.build().toArray();
    }
  }

  /** Sets the states to the inputs of these rows, at their offsets. */
  static void loadInputs(KoalaBearBatch hash, Cells cells, GlobalTable table, int[] rows) {
    for (int word = 0; word < WIDTH; word++) {
      for (int lane = 0; lane < rows.length; lane++) {
        hash.word(word)[lane] = word < RATE ? cells.get(table.cell(rows[lane], word)) : 0;
      }
    }
    addShifted(hash.word(0), cells, table.cell(0, KIND), 24, rows);
    addShifted(hash.word(RATE - 1), cells, table.cell(0, OFFSET), 16, rows);
  }

  private static void addShifted(double[] word, Cells cells, long column, int bits, int[] rows) {
    for (int lane = 0; lane < rows.length; lane++) {
      long shifted = (long) cells.get(column + rows[lane]) << bits;
      word[lane] = KOALA_BEAR.reduce((long) word[lane] + shifted);
    }
  }

  private void findX(int[] rows, IntStream.Builder onCurve, IntStream.Builder failed) {
    loadInputs(hash, cells, table, rows);
    hash.permute(rows.length);
    for (int k = 0; k < DEGREE; k++) {
      System.arraycopy(hash.word(k), 0, point.x[k], 0, rows.length);
    }
    curve.squareOfY(square, point.x, rows.length);
    curve.septic.findSquares(isSquare, square, rows.length);
    for (int lane = 0; lane < rows.length; lane++) {
      store(rows[lane], POINT, point.x, lane, 1);
      (isSquare[lane] == 1 ? onCurve : failed).add(rows[lane]);
    }
  }

  private void findY(int[] rows, IntStream.Builder failed) {
    for (int k = 0; k < DEGREE; k++) {
      for (int lane = 0; lane < rows.length; lane++) {
        point.x[k][lane] = cells.get(table.cell(rows[lane], POINT + k));
      }
    }
    curve.squareOfY(square, point.x, rows.length);
    curve.septic.root(point.y, square, rows.length);
    for (int lane = 0; lane < rows.length; lane++) {
      int last = KOALA_BEAR.signed(cells.canonical(point.y[DEGREE - 1][lane]));
      if (last == 0 || Math.abs(last) > MAX_RECEIVED) {
        failed.add(rows[lane]);
        continue;
      }
      boolean receives = cells.get(table.cell(rows[lane], IS_RECEIVE)) != 0;
      store(rows[lane], POINT + DEGREE, point.y, lane, receives == (last > 0) ? 1 : -1);
      for (int i = 0; i < Integer.BYTES; i++) {
        int value = ((Math.abs(last) - 1) >> (Byte.SIZE * i)) & 0xff;
        cells.set(table.cell(rows[lane], SIGN_BYTES + i), value);
      }
    }
  }

  private void store(int row, int column, double[][] tile, int lane, int sign) {
    for (int k = 0; k < DEGREE; k++) {
      cells.set(table.cell(row, column + k), KOALA_BEAR.subtract(sign * (int) tile[k][lane], 0));
    }
  }

  private static void forEachTile(int[] rows, Consumer<int[]> action) {
    for (int first = 0; first < rows.length; first += Tile.SIZE) {
      action.accept(Arrays.copyOfRange(rows, first, Math.min(first + Tile.SIZE, rows.length)));
    }
  }
}
