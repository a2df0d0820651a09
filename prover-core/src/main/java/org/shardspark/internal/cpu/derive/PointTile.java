package org.shardspark.internal.cpu.derive;

import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.cpu.device.Cells;

/** Points of the Global chip's curve. (0, 0), which is not on it, stands for infinity. */
final class PointTile {
  final double[][] x = SepticTiles.tile();
  final double[][] y = SepticTiles.tile();

  private final double[][] coordinates =
      Stream.of(x, y).flatMap(Stream::of).toArray(double[][]::new);

  /** Every {@code step}-th point from {@code first} on, of columns that have this height. */
  void read(Cells cells, long first, int step, int height, int at, int count) {
    for (int k = 0; k < 2 * DEGREE; k++) {
      cells.read(first + (long) k * height, step, coordinates[k], at, count);
    }
  }

  /** The residues must be between −p and p. */
  void write(Cells cells, long first, int step, int height, int count) {
    for (int k = 0; k < 2 * DEGREE; k++) {
      for (int i = 0; i < count; i++) {
        int value = cells.field.subtract((int) coordinates[k][i], 0);
        cells.set(first + (long) k * height + (long) i * step, value);
      }
    }
  }

  void fill(List<Integer> point, int from, int to) {
    for (int k = 0; k < 2 * DEGREE; k++) {
      Arrays.fill(coordinates[k], from, to, point.get(k));
    }
  }

  /** Takes one point of another tile, or infinity. */
  void set(int lane, PointTile source, boolean infinite) {
    for (int k = 0; k < 2 * DEGREE; k++) {
      coordinates[k][lane] = infinite ? 0 : source.coordinates[k][lane];
    }
  }

  boolean isInfinite(int lane) {
    return isZero(coordinates, lane);
  }

  /** For residues between −p and p. */
  static boolean isZero(double[][] tile, int lane) {
    for (double[] coefficient : tile) {
      if (coefficient[lane] != 0) {
        return false;
      }
    }
    return true;
  }
}
