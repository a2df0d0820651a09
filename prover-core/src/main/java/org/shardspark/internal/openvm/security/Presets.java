package org.shardspark.internal.openvm.security;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.Collections;
import java.util.stream.IntStream;
import org.shardspark.internal.openvm.machine.LookupBounds;
import org.shardspark.internal.openvm.machine.Parameters;

/**
 * OpenVM's parameters for 100 bits: those for applications up to degree 3, and above it those for
 * the leaves of its recursion.
 */
public final class Presets {
  public static final LookupBounds LOOKUP_BOUNDS = new LookupBounds(BABY_BEAR.p(), 7);

  private static final int BITS = 100;
  private static final int APPLICATION_DEGREE = 3;
  private static final int LOG_SKIP = 4;
  private static final int LOG_FOLDING = 4;
  private static final int MAX_STACKED_WIDTH = 2048;
  private static final int MAX_LOG_FINAL_COEFFICIENTS = 10;
  private static final Parameters.GrindingBits APPLICATION =
      new Parameters.GrindingBits(18, 15, 5, 20);
  private static final Parameters.GrindingBits LEAF = new Parameters.GrindingBits(18, 13, 4, 20);

  private Presets() {}

  public static int maxLogStackingHeight(int degree) {
    return degree <= APPLICATION_DEGREE ? 24 : 21;
  }

  /** At the stacking height nearest to the wanted one. WHIR needs at least one round. */
  public static Parameters nearest(int wantedLogHeight, int degree) {
    int logHeight =
        Math.max(
            MAX_LOG_FINAL_COEFFICIENTS + 1,
            Math.min(wantedLogHeight, maxLogStackingHeight(degree)));
    boolean application = degree <= APPLICATION_DEGREE;
    int logBlowup = application ? 1 : 2;
    Parameters.GrindingBits grinding = application ? APPLICATION : LEAF;
    int rounds = (logHeight - MAX_LOG_FINAL_COEFFICIENTS + LOG_FOLDING - 1) / LOG_FOLDING;
    return new Parameters(
        LOG_SKIP,
        logHeight,
        MAX_STACKED_WIDTH,
        logBlowup,
        Math.max(degree, APPLICATION_DEGREE),
        LOG_FOLDING,
        IntStream.range(0, rounds)
            .mapToObj(round -> queries(logBlowup + round * (LOG_FOLDING - 1), grinding))
            .toList(),
        Collections.nCopies(rounds, 0),
        grinding);
  }

  /** Enough, in unique decoding, for the bits that grinding leaves. */
  private static int queries(int logBlowup, Parameters.GrindingBits grinding) {
    double bitsPerQuery = -Math.log(new Code(0, logBlowup, 0).agreement()) / Math.log(2);
    return (int) Math.ceil((BITS - grinding.query()) / bitsPerQuery);
  }
}
