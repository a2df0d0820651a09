package org.shardspark.internal.grumpkin;

import java.util.Comparator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.field.wide.Form;

/**
 * How to read the buffers of an MSM.
 *
 * @param window bits of a scalar for each bucket, 1 to {@link #MAX_WINDOW}, or 0 for the engine's
 *     choice
 * @param scalarBits every scalar is below two to this, which is 1 to {@link Curve#BITS}
 * @param precomputed the bases are this many blocks, where block k is the first times 2^(k·{@link
 *     #blockShift}); 1 for plain bases
 */
public record MsmShape(int window, int scalarBits, int precomputed, Form scalars, Form bases) {
  public static final int MAX_WINDOW = 22;
  public static final MsmShape PLAIN =
      new MsmShape(0, Curve.BITS, 1, Form.CANONICAL, Form.CANONICAL);

  /** An addition of two buckets, in additions of a base, times the two that each bucket gets. */
  private static final int BUCKET_COST = 4;

  /**
   * The window that precomputed bases are made for. The automatic one depends only on the number of
   * bases in a block and of blocks, so every engine reads what any has made.
   */
  public int precomputedWindow(long basesInBlock) {
    return window > 0 ? window : cheapestWindow(basesInBlock, Curve.BITS, BUCKET_COST);
  }

  /** The window for MSMs of {@code terms} terms each. */
  public int windowFor(long terms, long basesInBlock) {
    return windowFor(terms, basesInBlock, BUCKET_COST);
  }

  /** The same, where a bucket costs as much as {@code bucketCost} additions of a base. */
  public int windowFor(long terms, long basesInBlock, int bucketCost) {
    return window > 0 || precomputed > 1
        ? precomputedWindow(basesInBlock)
        : cheapestWindow(terms, signedBits(), bucketCost);
  }

  /** How many windows share a block of bases. */
  public int windowsPerBlock(int bits) {
    return ceilingOf(ceilingOf(Curve.BITS, bits), precomputed);
  }

  public int blockShift(int bits) {
    return bits * windowsPerBlock(bits);
  }

  /**
   * How many signed digits a scalar has. They take one bit more than it, unless it has all 254 and
   * is first replaced by the smaller of itself and its negation.
   */
  public int windows(int bits) {
    return ceilingOf(signedBits(), bits);
  }

  private int signedBits() {
    return Math.min(scalarBits + 1, Curve.BITS);
  }

  private int cheapestWindow(long terms, int digitBits, int bucketCost) {
    IntToLongFunction cost =
        bits -> {
          long windows = ceilingOf(digitBits, bits);
          return terms * windows
              + ((bucketCost * Math.min(windows, windowsPerBlock(bits))) << (bits - 1));
        };
    return IntStream.rangeClosed(1, MAX_WINDOW)
        .boxed()
        .min(Comparator.comparingLong(cost::applyAsLong))
        .orElseThrow();
  }

  private static int ceilingOf(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}
