package org.shardspark.internal.grumpkin.gpu;

import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Bits;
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
    MsmShape shape,
    Pairing pairing,
    int msms,
    long terms,
    long blockBases,
    int pieceMsms,
    int pieceTerms) {
  @Mirrors("sizeof(Sum)")
  static final int SUM_BYTES = 4 * Element.FIELD_BYTES;

  /** Enough to fill the largest cards several times over. */
  static final int MAX_RUNS = 1 << 19;

  /** Larger pieces are no faster, and indices stay below 2^31. */
  private static final long MAX_DIGITS = 1 << 28;

  private static final long MAX_BUCKETS = 1 << 25;

  /** Adding pairs makes a digit cheaper, and pads each bucket. */
  private static final int PAIRED_BUCKET_COST = 8;

  /** The last resort: if that does not fit, admission says so. */
  private static final int LEAST_TERMS = 1 << 10;

  static MsmPlan of(
      MsmShape shape, Pairing pairing, int msms, long scalars, long bases, long room) {
    if (bases > Integer.MAX_VALUE) {
      throw new BadInputException(
          "An MSM on a GPU takes fewer than 2^31 bases, and not " + bases + ".");
    }
    long terms = scalars / msms;
    int pieceTerms = (int) Math.max(1, Math.min(terms, MAX_DIGITS));
    long blockBases = bases / shape.precomputed();
    // MSMs never share an inversion, through which invalid bases of one would spoil the others.
    MsmPlan paired = new MsmPlan(shape, pairing, msms, terms, blockBases, 1, pieceTerms);
    if (paired.rounds() > 0 && paired.cutTo(room).rounds() > 0) {
      return paired.cutTo(room);
    }
    int pieceMsms = pieceTerms < terms ? 1 : msms;
    return new MsmPlan(shape, Pairing.NEVER, msms, terms, blockBases, pieceMsms, pieceTerms)
        .cutTo(room);
  }

  int window() {
    return pairing.equals(Pairing.NEVER)
        ? shape.windowFor(pieceTerms, blockBases)
        : shape.windowFor(pieceTerms, blockBases, PAIRED_BUCKET_COST);
  }

  int windows() {
    return shape.windows(window());
  }

  /** Of buckets, for each MSM. */
  int sets() {
    return Math.min(windows(), shape.windowsPerBlock(window()));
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

  /** Of adding pairs. */
  int rounds() {
    return pairing.rounds(digits(), buckets());
  }

  /** At most, once the buckets are padded. */
  long entries() {
    return digits() + (buckets() << rounds()) - buckets();
  }

  long runs() {
    return Math.min(MAX_RUNS, Bits.roundUp(digits(), Call.THREADS));
  }

  long scratchBytes() {
    return MsmSort.scratchBytes(this)
        + MsmPairs.scratchBytes(this)
        + Integer.BYTES * runs()
        + SUM_BYTES * (buckets() + runs() + msms);
  }

  private MsmPlan cutTo(long room) {
    return fits(room) || (pieceMsms == 1 && pieceTerms <= LEAST_TERMS)
        ? this
        : halved().cutTo(room);
  }

  private boolean fits(long room) {
    return digits() <= MAX_DIGITS
        && (buckets() <= MAX_BUCKETS || pieceMsms == 1)
        && scratchBytes() <= room;
  }

  private MsmPlan halved() {
    return new MsmPlan(
        shape,
        pairing,
        msms,
        terms,
        blockBases,
        (pieceMsms + 1) / 2,
        pieceMsms > 1 ? pieceTerms : (pieceTerms + 1) / 2);
  }
}
