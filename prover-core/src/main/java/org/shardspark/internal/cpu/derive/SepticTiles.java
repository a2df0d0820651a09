package org.shardspark.internal.cpu.derive;

import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.FMA;
import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import org.shardspark.internal.cpu.device.Lanes;
import org.shardspark.internal.cpu.device.Residues;
import org.shardspark.internal.cpu.device.Tile;

/**
 * Arithmetic in KoalaBear[z] / (z⁷ − 3z − 5) on the first {@code count} elements of tiles, for one
 * thread. A tile has an array of residues for each coefficient. Results are reduced, and may
 * overwrite an operand unless a method says otherwise.
 */
final class SepticTiles extends Lanes {
  /** z^(p·i) for each i, the images of the basis under x ↦ x^p. */
  private static final double[][] FROBENIUS = new double[DEGREE][DEGREE];

  /** Those under x ↦ x^(p²). */
  private static final double[][] FROBENIUS_TWICE = new double[DEGREE][DEGREE];

  static {
    SepticTiles tiles = new SepticTiles();
    double[][] images = tile();
    for (int i = 0; i < DEGREE; i++) {
      images[i][i] = 1;
    }
    for (double[][] map : new double[][][] {FROBENIUS, FROBENIUS_TWICE}) {
      double[][] previous = images;
      images = tile();
      tiles.power(images, previous, KOALA_BEAR.p(), DEGREE);
      for (int i = 0; i < DEGREE * DEGREE; i++) {
        map[i / DEGREE][i % DEGREE] = images[i % DEGREE][i / DEGREE];
      }
    }
  }

  private final Residues residues = new Residues(KOALA_BEAR);
  private final BaseTiles base = new BaseTiles();
  private final double[][] product = new double[2 * DEGREE - 1][Tile.SIZE];
  private final double[][] conjugate = tile();
  private final double[][] nextConjugate = tile();
  private final double[][] others = tile();
  private final double[] norm = new double[Tile.SIZE];

  SepticTiles() {
    super(KOALA_BEAR);
  }

  static double[][] tile() {
    return new double[DEGREE][Tile.SIZE];
  }

  /** out = smallA·a + smallB·b. */
  void combine(double[][] out, int smallA, double[][] a, int smallB, double[][] b, int count) {
    for (int k = 0; k < DEGREE; k++) {
      residues.combine(out[k], smallA, a[k], smallB, b[k], count);
    }
  }

  void multiply(double[][] out, double[][] a, double[][] b, int count) {
    for (int k = 0; k < product.length; k++) {
      convolve(a, b, k, count);
    }
    fold(out, count);
  }

  /** Zero has the inverse zero. */
  void invert(double[][] out, double[][] a, int count) {
    takeNorm(a, count);
    base.invert(norm, count);
    scale(out, others, count);
  }

  /** Sets {@code squares} to 1 where a is a square other than zero, which is where its norm is. */
  void findSquares(double[] squares, double[][] a, int count) {
    takeNorm(a, count);
    base.power(squares, norm, KOALA_BEAR.p() / 2, count);
  }

  /**
   * One of the roots of a square, into another tile. The norm is a^r with r = 1 + p + … + p⁶, so
   * the root is a^((r + 1)/2) over that of the norm, and (r + 1)/2 = 1 + (p + 1)/2 · (p + p³ + p⁵).
   */
  void root(double[][] out, double[][] a, int count) {
    takeNorm(a, count);
    base.invertRoot(norm, count);
    power(out, a, KOALA_BEAR.p() / 2 + 1, count);
    multiplyOddConjugates(out, out, count);
    multiply(out, out, a, count);
    scale(out, out, count);
  }

  /** Leaves the product of a's six other conjugates in {@link #others}. */
  private void takeNorm(double[][] a, int count) {
    map(others, FROBENIUS, a, count);
    multiply(others, others, a, count);
    multiplyOddConjugates(others, others, count);
    convolve(others, a, 0, count);
    convolve(others, a, DEGREE, count);
    residues.combine(norm, 1, product[0], 5, product[DEGREE], count);
  }

  /** out = a^(p + p³ + p⁵). */
  private void multiplyOddConjugates(double[][] out, double[][] a, int count) {
    map(conjugate, FROBENIUS, a, count);
    map(nextConjugate, FROBENIUS_TWICE, conjugate, count);
    multiply(out, conjugate, nextConjugate, count);
    map(conjugate, FROBENIUS_TWICE, nextConjugate, count);
    multiply(out, out, conjugate, count);
  }

  /** Into another tile. */
  private void power(double[][] out, double[][] a, int exponent, int count) {
    combine(out, 1, a, 0, a, count);
    for (int bit = Integer.highestOneBit(exponent) >> 1; bit > 0; bit >>= 1) {
      multiply(out, out, out, count);
      if ((exponent & bit) != 0) {
        multiply(out, out, a, count);
      }
    }
  }

  /** out = a times what {@link #norm} holds. */
  private void scale(double[][] out, double[][] a, int count) {
    for (int k = 0; k < DEGREE; k++) {
      residues.multiply(out[k], a[k], norm, count);
    }
  }

  /** Applies the linear map that has these images of the basis, into another tile. */
  private void map(double[][] out, double[][] images, double[][] a, int count) {
    for (int k = 0; k < DEGREE; k++) {
      Arrays.fill(out[k], 0, count, 0);
      for (int i = 0; i < DEGREE; i++) {
        residues.addMultiple(out[k], out[k], images[i][k], a[i], count);
      }
    }
  }

  /** product[k] = Σ a[j]·b[k − j], a sum of at most seven reduced residues. */
  private void convolve(double[][] a, double[][] b, int k, int count) {
    int first = Math.max(0, k - DEGREE + 1);
    Arrays.fill(product[k], 0, count, 0);
    if (a == b) {
      // A square has each product of different coefficients twice.
      for (int j = first; 2 * j <= k; j++) {
        addProduct(product[k], 2 * j < k ? 2 : 1, a[j], a[k - j], count);
      }
    } else {
      for (int j = first; j <= k - first; j++) {
        addProduct(product[k], 1, a[j], b[k - j], count);
      }
    }
  }

  private void addProduct(double[] sum, double times, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, a, i);
      DoubleVector y = fromArray(SPECIES, b, i);
      DoubleVector q = x.mul(y).fma(inverseP, ROUNDER);
      DoubleVector reduced = x.fma(y, q.fma(1 - p, rounderP)).sub(q);
      reduced.lanewise(FMA, times, fromArray(SPECIES, sum, i)).intoArray(sum, i);
    }
  }

  /** z^(7 + k) = 5·z^k + 3·z^(k + 1). */
  private void fold(double[][] out, int count) {
    for (int k = 0; k < DEGREE; k++) {
      double[] fives = k < DEGREE - 1 ? product[DEGREE + k] : Residues.ZEROS;
      double[] threes = k > 0 ? product[DEGREE + k - 1] : Residues.ZEROS;
      residues.combine(out[k], 5, fives, 3, threes, count);
      residues.combine(out[k], 1, out[k], 1, product[k], count);
    }
  }
}
