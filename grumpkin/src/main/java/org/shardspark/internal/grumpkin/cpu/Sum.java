package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.cpu.Moduli.BASE;

import java.math.BigInteger;
import org.shardspark.internal.field.wide.Residue;

/**
 * A register for the point (x / zz, y / zzz), where zz³ = zzz². It starts as infinity, which has zz
 * = 0. An operand is always another register.
 */
final class Sum {
  private final Residue x = BASE.zero();
  private final Residue y = BASE.zero();
  private final Residue zz = BASE.zero();
  private final Residue zzz = BASE.zero();

  /** The slope of the chord or the tangent, over this point's denominators. */
  private final Residue rise = BASE.zero();

  private final Residue run = BASE.zero();
  private final Residue scratch = BASE.zero();

  Sum clear() {
    zz.clear();
    return this;
  }

  Sum add(Affine point) {
    if (point.isInfinity()) {
      return this;
    }
    if (zz.isZero()) {
      return set(point.x, point.y, BASE.one, BASE.one);
    }
    run.set(point.x).multiply(zz).subtract(x);
    rise.set(point.y).multiply(zzz).subtract(y);
    return followChord();
  }

  Sum add(Sum other) {
    if (other.zz.isZero()) {
      return this;
    }
    if (zz.isZero()) {
      return set(other.x, other.y, other.zz, other.zzz);
    }
    run.set(other.x).multiply(zz).subtract(x.multiply(other.zz));
    rise.set(other.y).multiply(zzz).subtract(y.multiply(other.zzz));
    zz.multiply(other.zz);
    zzz.multiply(other.zzz);
    return followChord();
  }

  /** Multiplies by 2^{@code doublings}. */
  Sum shift(int doublings) {
    for (int i = 0; i < doublings && !zz.isZero(); i++) {
      scratch.set(x).square();
      rise.set(scratch).add(scratch).add(scratch);
      run.set(y).add(y);
      followLine(false);
    }
    return this;
  }

  /** The factor is not negative. */
  Sum setMultiple(Sum point, BigInteger factor) {
    clear();
    for (int bit = factor.bitLength() - 1; bit >= 0; bit--) {
      shift(1);
      if (factor.testBit(bit)) {
        add(point);
      }
    }
    return this;
  }

  /** The point is (X / Z, Y / Z) for the X and Y that it leaves in {@code numerators}. */
  void toProjective(Affine numerators, Residue z) {
    numerators.x.set(x).multiply(zzz);
    numerators.y.set(y).multiply(zz);
    z.set(zz).multiply(zzz);
  }

  private Sum set(Residue newX, Residue newY, Residue newZz, Residue newZzz) {
    x.set(newX);
    y.set(newY);
    zz.set(newZz);
    zzz.set(newZzz);
    return this;
  }

  private Sum followChord() {
    if (run.isZero()) {
      return rise.isZero() ? shift(1) : clear();
    }
    followLine(true);
    return this;
  }

  /**
   * With zz and zzz times run² and run³, this point is (x', y') and the slope is rise. The line's
   * second point has x' + run³ on a chord, and x' on a tangent.
   */
  private void followLine(boolean chord) {
    Residue square = scratch.set(run).square();
    Residue cube = run.multiply(square);
    zz.multiply(square);
    zzz.multiply(cube);
    y.multiply(cube);
    Residue scaledX = square.multiply(x);
    x.set(rise).square().subtract(scaledX).subtract(scaledX);
    if (chord) {
      x.subtract(cube);
    }
    y.set(scaledX.subtract(x).multiply(rise).subtract(y));
  }
}
