package org.shardspark.internal.openvm.protocol;

import java.util.stream.IntStream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.transcript.Challenger;

/**
 * WHIR shows claims on a polynomial's coefficients c: that Σ c_i·W_i has some value, where W_i is a
 * product with one factor for each bit of i, {@code low} if that is 0 and {@code high} if it is 1.
 * A value at z has the factors 1 and z^(2^bit).
 */
public final class Whir {
  private Whir() {}

  /** What the lowest bit's factors become in a fold by alpha. */
  public static Ext foldedFactor(Ext low, Ext high, Ext alpha) {
    return alpha.interpolate(low.minus(high), high);
  }

  /** The leaves that a round opens. */
  public static int[] sampleQueries(Challenger challenger, Parameters parameters, int round) {
    int bits = parameters.logCodewordHeight(round) - parameters.logFolding();
    return IntStream.generate(() -> challenger.sampleBits(bits))
        .limit(parameters.queries().get(round))
        .toArray();
  }

  /**
   * That of the value outside the domain, even in the last round, and then those of the queries.
   */
  public static Ext[] sampleClaimWeights(Challenger challenger, int queries) {
    Ext gamma = challenger.sample();
    return Ext.progression(gamma, gamma, 1 + queries);
  }
}
