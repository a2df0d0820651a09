package org.shardspark.internal.grumpkin;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.shardspark.internal.grumpkin.Curve.BASE_MODULUS;
import static org.shardspark.internal.grumpkin.Curve.SCALAR_MODULUS;

import java.io.Serializable;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * An affine point, with (0, 0) for infinity. Each sum takes an inversion, so it suits a few points;
 * an {@link Engine} takes many. In a buffer it is canonical, and an index counts points.
 */
public record Point(BigInteger x, BigInteger y) implements Serializable {
  public static final Point INFINITY = new Point(ZERO, ZERO);
  public static final Point GENERATOR = new Point(ONE, Curve.GENERATOR_Y);

  /** It may be off the curve. */
  public static Point readAffine(ByteBuffer buffer, int index) {
    return new Point(FieldBytes.read(buffer, 2 * index), FieldBytes.read(buffer, 2 * index + 1));
  }

  /** It may be off the curve. The coordinates are taken modulo the base field's modulus. */
  public static Point readProjective(ByteBuffer buffer, int index) {
    BigInteger z = reduced(FieldBytes.read(buffer, 3 * index + 2));
    if (z.signum() == 0) {
      return INFINITY;
    }
    BigInteger inverse = z.modInverse(BASE_MODULUS);
    return new Point(
        reduced(FieldBytes.read(buffer, 3 * index).multiply(inverse)),
        reduced(FieldBytes.read(buffer, 3 * index + 1).multiply(inverse)));
  }

  public void writeAffine(ByteBuffer buffer, int index) {
    FieldBytes.write(buffer, 2 * index, x);
    FieldBytes.write(buffer, 2 * index + 1, y);
  }

  /** As (x, y, 1), or as (0, 1, 0). */
  public void writeProjective(ByteBuffer buffer, int index) {
    FieldBytes.write(buffer, 3 * index, x);
    FieldBytes.write(buffer, 3 * index + 1, isInfinity() ? ONE : y);
    FieldBytes.write(buffer, 3 * index + 2, isInfinity() ? ZERO : ONE);
  }

  public boolean isInfinity() {
    return x.signum() == 0 && y.signum() == 0;
  }

  /** Infinity is, and a point with a coordinate past the modulus is not. */
  public boolean isOnCurve() {
    return isInfinity()
        || (x.equals(reduced(x))
            && y.equals(reduced(y))
            && reduced(y.pow(2)).equals(reduced(x.pow(3).add(BigInteger.valueOf(Curve.B)))));
  }

  public Point negate() {
    return new Point(x, reduced(y.negate()));
  }

  public Point plus(Point other) {
    if (isInfinity() || other.isInfinity()) {
      return isInfinity() ? other : this;
    }
    if (equals(other.negate())) {
      return INFINITY;
    }
    BigInteger slope =
        equals(other)
            ? quotient(x.pow(2).multiply(BigInteger.valueOf(3)), y.shiftLeft(1))
            : quotient(other.y.subtract(y), other.x.subtract(x));
    BigInteger sumX = reduced(slope.pow(2).subtract(x).subtract(other.x));
    return new Point(sumX, reduced(slope.multiply(x.subtract(sumX)).subtract(y)));
  }

  /** By any integer, in a time that depends on it. */
  public Point times(BigInteger scalar) {
    BigInteger factor = scalar.mod(SCALAR_MODULUS);
    Point product = INFINITY;
    for (int bit = factor.bitLength() - 1; bit >= 0; bit--) {
      product = product.plus(product);
      if (factor.testBit(bit)) {
        product = product.plus(this);
      }
    }
    return product;
  }

  private static BigInteger quotient(BigInteger dividend, BigInteger divisor) {
    return reduced(dividend.multiply(divisor.modInverse(BASE_MODULUS)));
  }

  private static BigInteger reduced(BigInteger value) {
    return value.mod(BASE_MODULUS);
  }
}
