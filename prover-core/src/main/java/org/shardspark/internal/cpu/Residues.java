package org.shardspark.internal.cpu;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.FMA;
import static org.shardspark.internal.cpu.Lanes.INVERSE_P;
import static org.shardspark.internal.cpu.Lanes.LANES;
import static org.shardspark.internal.cpu.Lanes.P;
import static org.shardspark.internal.cpu.Lanes.ROUNDER;
import static org.shardspark.internal.cpu.Lanes.ROUNDER_P;
import static org.shardspark.internal.cpu.Lanes.SPECIES;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import org.shardspark.internal.field.KoalaBear;

/**
 * Arithmetic on the first {@code count} of some arrays of residues, and on the rest of their last
 * vector. Results are reduced, and may overwrite an operand. A small factor is below 2^8.
 */
final class Residues {
  static final double[] ZEROS = new double[Tile.SIZE];

  private Residues() {}

  /** out = smallA·a + smallB·b. */
  static void combine(double[] out, int smallA, double[] a, int smallB, double[] b, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x =
          fromArray(SPECIES, a, i).lanewise(FMA, smallA, fromArray(SPECIES, b, i).mul(smallB));
      x.fma(INVERSE_P, ROUNDER).sub(ROUNDER).lanewise(FMA, -P, x).intoArray(out, i);
    }
  }

  /** out = a·b. */
  static void multiply(double[] out, double[] a, double[] b, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, a, i);
      DoubleVector y = fromArray(SPECIES, b, i);
      DoubleVector q = x.mul(y).fma(INVERSE_P, ROUNDER);
      x.fma(y, q.fma(1 - P, ROUNDER_P)).sub(q).intoArray(out, i);
    }
  }

  /** out = addend + factor·a. */
  static void addMultiple(double[] out, double[] addend, double factor, double[] a, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, a, i);
      DoubleVector z = fromArray(SPECIES, addend, i);
      DoubleVector q = x.lanewise(FMA, factor, z).fma(INVERSE_P, ROUNDER);
      x.lanewise(FMA, factor, q.fma(1 - P, ROUNDER_P)).sub(q).add(z).intoArray(out, i);
    }
  }

  /** out = factor·a. */
  static void scale(double[] out, double factor, double[] a, int count) {
    addMultiple(out, ZEROS, factor, a, count);
  }

  /** The canonical sum of exactly {@code count} residues. */
  static int sum(double[] a, int count) {
    DoubleVector sums = broadcast(SPECIES, 0);
    int i = 0;
    for (; i < SPECIES.loopBound(count); i += LANES) {
      sums = sums.add(fromArray(SPECIES, a, i));
    }
    double sum = sums.reduceLanes(VectorOperators.ADD);
    for (; i < count; i++) {
      sum += a[i];
    }
    return canonical(sum);
  }

  static int canonical(double residue) {
    return Math.floorMod((long) residue, KoalaBear.P);
  }
}
