package org.shardspark.internal.cpu.derive;

import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;
import static org.shardspark.internal.cpu.derive.PointTile.isZero;

import java.util.stream.IntStream;

/** The curve y² = x³ + 45x + 41z³, on the first {@code count} lanes of tiles, for one thread. */
final class CurveTiles {
  private static final int A = 45;
  private static final int B = 41;
  private static final int B_DEGREE = 3;

  final SepticTiles septic = new SepticTiles();

  private final double[][] rise = SepticTiles.tile();
  private final double[][] run = SepticTiles.tile();
  private final double[][] slope = SepticTiles.tile();

  /** Into another tile. */
  void squareOfY(double[][] out, double[][] x, int count) {
    septic.multiply(out, x, x, count);
    addConstant(out[0], A, count);
    septic.multiply(out, out, x, count);
    addConstant(out[B_DEGREE], B, count);
  }

  /** Into a third tile. Messages may repeat or cancel, so any two points may meet. */
  void add(PointTile sum, PointTile a, PointTile b, int count) {
    septic.combine(rise, 1, b.y, -1, a.y, count);
    septic.combine(run, 1, b.x, -1, a.x, count);
    if (IntStream.range(0, count).anyMatch(lane -> isZero(run, lane))) {
      takeTangents(a, count);
    }
    septic.invert(slope, run, count);
    septic.multiply(slope, slope, rise, count);
    septic.multiply(sum.x, slope, slope, count);
    septic.combine(sum.x, 1, sum.x, -1, a.x, count);
    septic.combine(sum.x, 1, sum.x, -1, b.x, count);
    septic.combine(sum.y, 1, a.x, -1, sum.x, count);
    septic.multiply(sum.y, sum.y, slope, count);
    septic.combine(sum.y, 1, sum.y, -1, a.y, count);
    for (int lane = 0; lane < count; lane++) {
      if (a.isInfinite(lane) || b.isInfinite(lane)) {
        sum.set(lane, a.isInfinite(lane) ? b : a, false);
      } else if (isZero(run, lane)) {
        sum.set(lane, a, true);
      }
    }
  }

  /** Where the points are equal, the slope is (3x² + 45) / 2y. */
  private void takeTangents(PointTile a, int count) {
    septic.multiply(slope, a.x, a.x, count);
    for (int lane = 0; lane < count; lane++) {
      if (isZero(run, lane) && isZero(rise, lane)) {
        for (int k = 0; k < DEGREE; k++) {
          rise[k][lane] = 3 * slope[k][lane] + (k == 0 ? A : 0);
          run[k][lane] = 2 * a.y[k][lane];
        }
      }
    }
  }

  private static void addConstant(double[] coefficient, int constant, int count) {
    for (int lane = 0; lane < count; lane++) {
      coefficient[lane] += constant;
    }
  }
}
