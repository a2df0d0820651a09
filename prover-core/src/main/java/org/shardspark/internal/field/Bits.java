package org.shardspark.internal.field;

/** Arithmetic on indices and powers of two. */
public final class Bits {
  private Bits() {}

  /** The least k with 2^k ≥ value. */
  public static int logCeiling(long value) {
    return value <= 1 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(value - 1);
  }

  public static int reverse(int index, int bits) {
    return bits == 0 ? 0 : Integer.reverse(index) >>> (Integer.SIZE - bits);
  }

  /** ⌈value / 2^log⌉: how many of {@code value} rows remain after {@code log} halvings. */
  public static int shiftCeiling(int value, int log) {
    return (int) ((value + (1L << log) - 1) >> log);
  }

  public static long roundUp(long value, long multiple) {
    return (value + multiple - 1) / multiple * multiple;
  }
}
