package org.shardspark.internal.cpu.derive;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import org.shardspark.internal.cpu.device.Residues;
import org.shardspark.internal.cpu.device.Tile;

/** Powers and roots in KoalaBear on the first {@code count} residues of a tile, for one thread. */
final class BaseTiles {
  /** p − 1 = ODD·2^TWOS. */
  private static final int TWOS = 24;

  private static final int ODD = KOALA_BEAR.p() >> TWOS;
  private static final int HALF = KOALA_BEAR.inverse(2);

  private final Residues residues = new Residues(KOALA_BEAR);
  private final double[] operand = new double[Tile.SIZE];
  private final double[] error = new double[Tile.SIZE];
  private final double[] sign = new double[Tile.SIZE];
  private final double[] factor = new double[Tile.SIZE];

  /** Into another tile. */
  void power(double[] out, double[] a, int exponent, int count) {
    System.arraycopy(a, 0, out, 0, count);
    for (int bit = Integer.highestOneBit(exponent) >> 1; bit > 0; bit >>= 1) {
      residues.multiply(out, out, out, count);
      if ((exponent & bit) != 0) {
        residues.multiply(out, out, a, count);
      }
    }
  }

  void invert(double[] a, int count) {
    System.arraycopy(a, 0, operand, 0, count);
    power(a, operand, KOALA_BEAR.p() - 2, count);
  }

  /**
   * Replaces a square by w = ±1/√a, by Tonelli and Shanks's method with no branch. The order of the
   * error w²·a divides 2^log. If it is no less, a root of unity of twice that order halves it.
   */
  void invertRoot(double[] a, int count) {
    System.arraycopy(a, 0, operand, 0, count);
    power(a, operand, ODD / 2, count);
    int unity = KOALA_BEAR.rootOfUnity(TWOS);
    for (int log = TWOS - 1; log > 0; log--) {
      residues.multiply(error, a, a, count);
      residues.multiply(error, error, operand, count);
      power(sign, error, 1 << (log - 1), count);
      // The factor is 1 where the sign is 1, and the root of unity where it is −1.
      int slope = KOALA_BEAR.multiply(KOALA_BEAR.subtract(1, unity), HALF);
      Arrays.fill(factor, 0, count, KOALA_BEAR.subtract(1, slope));
      residues.addMultiple(factor, factor, slope, sign, count);
      residues.multiply(a, a, factor, count);
      unity = KOALA_BEAR.multiply(unity, unity);
    }
  }
}
