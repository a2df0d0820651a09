package org.shardspark.internal.field;

import java.util.Objects;

/** The field of order p = 2^31 − 2^24 + 1. Elements are canonical ints, 0 to p − 1. */
public final class KoalaBear {
  public static final int P = 0x7f000001;
  public static final int GENERATOR = 3;
  public static final int TWO_ADICITY = 24;

  private static final long TWO_TO_32 = (1L << 32) % P;

  private KoalaBear() {}

  public static boolean isCanonical(int value) {
    return value >= 0 && value < P;
  }

  public static int add(int a, int b) {
    return subtract(a, P - b);
  }

  public static int subtract(int a, int b) {
    int difference = a - b;
    return difference + ((difference >> 31) & P);
  }

  public static int negate(int a) {
    return subtract(0, a);
  }

  public static int multiply(int a, int b) {
    return reduce((long) a * b);
  }

  /** Reduces a value that is not negative. */
  public static int reduce(long value) {
    return (int) (value % P);
  }

  /** A value below 2^58 that is congruent to {@code value} read as unsigned. */
  public static long shrink(long value) {
    return (value >>> 32) * TWO_TO_32 + (value & 0xffffffffL);
  }

  public static int power(int base, long exponent) {
    int result = 1;
    int square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      if ((rest & 1) != 0) {
        result = multiply(result, square);
      }
      square = multiply(square, square);
    }
    return result;
  }

  public static int inverse(int a) {
    if (a == 0) {
      throw new ArithmeticException("Zero has no inverse");
    }
    return power(a, P - 2);
  }

  /** The root of unity of order 2^logOrder. Each is the square of the next. */
  public static int rootOfUnity(int logOrder) {
    Objects.checkIndex(logOrder, TWO_ADICITY + 1);
    return power(GENERATOR, (P - 1) >> logOrder);
  }
}
