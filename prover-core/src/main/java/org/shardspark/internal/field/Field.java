package org.shardspark.internal.field;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * A prime field of 31 bits, whose elements are canonical ints from 0 to p − 1, with its extension
 * by X⁴ = w.
 */
@SuppressWarnings("ImmutableEnumChecker")
public enum Field {
  /** SP1's: p = 127·2^24 + 1. */
  KOALA_BEAR(0x7f000001, 3, 3),
  /** OpenVM's: p = 15·2^27 + 1. */
  BABY_BEAR(0x78000001, 31, 11);

  /** Barrett's reciprocal is 2^93 / p, which has 63 bits. */
  private static final int LOG_RECIPROCAL_SCALE = 93;

  /** A GPU keeps a twiddle for every two points of the largest domain: 128 MiB at this size. */
  private static final int MAX_LOG_DOMAIN = 26;

  /** Numbers of 30 bits, and the Unix times of these years, stay positive in both fields. */
  private static final int MOST_SHOWN_NEGATIVE = 100_000_000;

  private final int p;
  private final int generator;
  private final int w;
  private final long twoTo32;
  private final long reciprocal;
  private final Ext zero = ext(0);
  private final Ext one = ext(1);

  Field(int p, int generator, int w) {
    this.p = p;
    this.generator = generator;
    this.w = w;
    this.twoTo32 = (1L << Integer.SIZE) % p;
    this.reciprocal =
        BigInteger.ONE.shiftLeft(LOG_RECIPROCAL_SCALE).divide(BigInteger.valueOf(p)).longValue();
  }

  public int p() {
    return p;
  }

  public int generator() {
    return generator;
  }

  public int w() {
    return w;
  }

  /** The largest subgroup that a DFT or a codeword may have is of order two to this. */
  public int maxLogDomain() {
    return Math.min(MAX_LOG_DOMAIN, Integer.numberOfTrailingZeros(p - 1));
  }

  public Ext zero() {
    return zero;
  }

  public Ext one() {
    return one;
  }

  public Ext ext(int base) {
    return new Ext(this, base, 0, 0, 0);
  }

  public Ext ext(int[] words, int offset) {
    return new Ext(this, words[offset], words[offset + 1], words[offset + 2], words[offset + 3]);
  }

  public Ext[] zeros(int count) {
    Ext[] zeros = new Ext[count];
    Arrays.fill(zeros, zero);
    return zeros;
  }

  /** 1, X, X², X³. */
  public Ext[] basis() {
    return Ext.progression(one, new Ext(this, 0, 1, 0, 0), Ext.DEGREE);
  }

  /** Σ a_i·b_i, over the length of {@code a}. */
  public Ext dot(List<Ext> a, List<Ext> b) {
    Ext sum = zero;
    for (int i = 0; i < a.size(); i++) {
      sum = sum.plus(a.get(i).times(b.get(i)));
    }
    return sum;
  }

  public boolean isCanonical(int value) {
    return value >= 0 && value < p;
  }

  /** The representative between −p/2 and p/2. */
  public int signed(int value) {
    return value > p / 2 ? value - p : value;
  }

  /** An element as people read it: one just below the prime stands for a negative number. */
  public static int shown(int value, int p) {
    return p - value <= MOST_SHOWN_NEGATIVE ? value - p : value;
  }

  public int add(int a, int b) {
    return subtract(a, p - b);
  }

  public int subtract(int a, int b) {
    int difference = a - b;
    return difference + ((difference >> 31) & p);
  }

  public int negate(int a) {
    return subtract(0, a);
  }

  public int multiply(int a, int b) {
    return reduce((long) a * b);
  }

  /** Reduces a value that is not negative. The estimated quotient is at most one too small. */
  public int reduce(long value) {
    long quotient = Math.multiplyHigh(value, reciprocal) >> (LOG_RECIPROCAL_SCALE - Long.SIZE);
    return subtract((int) (value - quotient * p), p);
  }

  /** A value that is congruent to {@code value} read as unsigned, and below 2^32 + value / 16. */
  public long shrink(long value) {
    return (value >>> 32) * twoTo32 + (value & 0xffffffffL);
  }

  public int power(int base, long exponent) {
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

  public int inverse(int a) {
    if (a == 0) {
      throw new ArithmeticException("Zero has no inverse");
    }
    return power(a, p - 2);
  }

  public int divide(int a, int b) {
    return multiply(a, inverse(b));
  }

  /** 2^−log, for a power of two that divides p − 1. */
  public int inversePowerOfTwo(int log) {
    return p - ((p - 1) >> Objects.checkIndex(log, maxLogDomain() + 1));
  }

  /** The root of unity of order 2^logOrder. Each is the square of the next. */
  public int rootOfUnity(int logOrder) {
    return power(generator, p - inversePowerOfTwo(logOrder));
  }
}
