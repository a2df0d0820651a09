package org.shardspark.internal.grumpkin.gpu;

import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.field.Bits;

/** With how many {@link MsmPairs rounds of affine additions} a piece of an MSM begins. */
@FunctionalInterface
interface Pairing {
  Pairing NEVER = (digits, buckets) -> 0;
  Pairing WHEN_LARGE = Pairing::whenLarge;

  /** The digits for two rounds, and for three. Fewer leave too few additions to an inversion. */
  long LARGE = 3 << 24;

  long VERY_LARGE = 1 << 27;

  /** Padding adds half a sum of the last round to each bucket, so that must have several. */
  int LEAST_SUMS_IN_BUCKET = 8;

  int rounds(long digits, long buckets);

  /**
   * The rounds save a third of the products and move five times the bytes. That pays only with
   * stacked memory, which the cards of compute capability 8.0, 9 and 10 have.
   */
  static Pairing of(Card card) {
    int major = card.computeMajor();
    boolean stacked = major == 8 ? card.computeMinor() == 0 : major == 9 || major == 10;
    return stacked ? WHEN_LARGE : NEVER;
  }

  private static int whenLarge(long digits, long buckets) {
    int forSize = digits >= VERY_LARGE ? 3 : digits >= LARGE ? 2 : 0;
    long halvable = digits / buckets / LEAST_SUMS_IN_BUCKET;
    return Math.min(forSize, Bits.logCeiling(halvable / 2 + 1));
  }
}
