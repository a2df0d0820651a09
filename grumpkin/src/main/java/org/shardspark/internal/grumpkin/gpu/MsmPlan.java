package org.shardspark.internal.grumpkin.gpu;

import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.MsmShape;

/**
 * How some MSMs are cut into pieces that fit the card. A piece is some whole MSMs, or a run of the
 * terms of one.
 *
 * @param terms of each MSM
 * @param blockBases the bases in one block
 */
record MsmPlan(
    MsmShape shape, int msms, long terms, long blockBases, int pieceMsms, int pieceTerms) {
  @Mirrors("sizeof(Sum)")
  static final int SUM_BYTES = 4 * Element.FIELD_BYTES;

  /** A launch of {@code msm_starts} takes the counts in tiles of this many. */
  @Mirrors("msm_sort::COUNTS_PER_THREAD * THREADS")
  static final int COUNTS_PER_TILE = 16 * Call.THREADS;

  /** Enough to fill the largest cards several times over. */
  static final int MAX_RUNS = 1 << 19;

  /** Larger pieces are no faster, and indices stay below 2^31. */
  private static final long MAX_DIGITS = 1 << 28;

  private static final long MAX_BUCKETS = 1 << 25;

  /** The last resort: if that does not fit, admission says so. */
  private static final int LEAST_TERMS = 1 << 10;

  static MsmPlan of(MsmShape shape, int msms, long scalars, long bases, long room) {
    if (bases > Integer.MAX_VALUE) {
      throw new BadInputException(
          "An MSM on a GPU takes fewer than 2^31 bases, and not " + bases + ".");
    }
    long terms = scalars / msms;
    int pieceTerms = (int) Math.max(1, Math.min(terms, MAX_DIGITS));
    MsmPlan plan =
        new MsmPlan(
            shape,
            msms,
            terms,
            bases / shape.precomputed(),
            pieceTerms < terms ? 1 : msms,
            pieceTerms);
    while (!plan.fits(room) && (plan.pieceMsms > 1 || plan.pieceTerms > LEAST_TERMS)) {
      plan = plan.halved();
    }
    return plan;
  }

  int window() {
    return shape.windowFor(pieceTerms, blockBases);
  }

  int windows() {
    return shape.windows(window());
  }

  /** Of buckets, for each MSM. */
  int sets() {
    return Math.min(windows(), shape.windowsPerBlock(window()));
  }

  /** The blocks of bases that some window uses. */
  int blocks() {
    return (windows() + sets() - 1) / sets();
  }

  boolean sharesBases() {
    return blockBases == terms;
  }

  long digits() {
    return (long) pieceMsms * pieceTerms * windows();
  }

  long buckets() {
    return ((long) pieceMsms * sets()) << (window() - 1);
  }

  long counts() {
    return Bits.roundUp(buckets(), COUNTS_PER_TILE);
  }

  long runs() {
    return Math.min(MAX_RUNS, Bits.roundUp(digits(), Call.THREADS));
  }

  /** Those of one block that a piece needs in Montgomery form, unless they are so already. */
  long convertedBases() {
    return shape.bases() == Form.MONTGOMERY
        ? 0
        : (long) (sharesBases() ? 1 : pieceMsms) * pieceTerms;
  }

  long scratchBytes() {
    return Integer.BYTES * (2 * digits() + counts() + counts() / COUNTS_PER_TILE + runs())
        + SUM_BYTES * (buckets() + runs() + msms)
        + Element.AFFINE.bytes() * convertedBases() * blocks();
  }

  private boolean fits(long room) {
    return digits() <= MAX_DIGITS
        && (buckets() <= MAX_BUCKETS || pieceMsms == 1)
        && scratchBytes() <= room;
  }

  private MsmPlan halved() {
    return new MsmPlan(
        shape,
        msms,
        terms,
        blockBases,
        (pieceMsms + 1) / 2,
        pieceMsms > 1 ? pieceTerms : (pieceTerms + 1) / 2);
  }
}
