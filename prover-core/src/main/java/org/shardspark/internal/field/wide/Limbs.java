package org.shardspark.internal.field.wide;

/**
 * Java has neither a carry flag nor an unsigned high product, so factors are cut into five limbs of
 * 52 bits, whose products add up in a long with no carry. A limb is held times 2^6, which puts the
 * boundary between the halves of a product at bit 64.
 */
final class Limbs {
  static final int COUNT = 5;
  static final int BITS = 52;
  static final long MASK = (1L << BITS) - 1;

  private static final int SPARE_BITS = Long.SIZE - BITS;

  private Limbs() {}

  /** The lowest 52 bits. */
  static long of(long bits) {
    return (bits & MASK) << (SPARE_BITS / 2);
  }

  /** a·b mod 2^52. */
  static long low(long a, long b) {
    return (a * b) >>> SPARE_BITS;
  }

  /** ⌊a·b / 2^52⌋. */
  static long high(long a, long b) {
    return Math.multiplyHigh(a, b);
  }
}
