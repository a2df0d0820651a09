package org.shardspark.internal.sumcheck;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.transcript.Challenger;

/** The transcript of one sumcheck. Successive variables may come from different summands. */
public final class SumcheckProver {
  private final Function<Univariate, Ext> exchange;
  private final Ext claimedSum;
  private final List<Univariate> rounds = new ArrayList<>();
  private final Deque<Ext> challenges = new ArrayDeque<>();

  /** What remains to be shown is that {@code factor} times the summand sums to factor·claim. */
  private Ext claim;

  private Ext factor;

  /** The sum of the parts that have no variables left. Each is multiplied by every later one. */
  private Ext finished;

  /** Sends each round's coefficients. */
  public SumcheckProver(Challenger challenger, Ext claimedSum) {
    this(
        polynomial -> {
          challenger.observeAll(polynomial.coefficients());
          return challenger.sample();
        },
        claimedSum.field().one(),
        claimedSum);
  }

  /**
   * For {@code factor} times a summand whose own sum is {@code claim}.
   *
   * @param exchange sends a round's polynomial and returns its challenge
   */
  public SumcheckProver(Function<Univariate, Ext> exchange, Ext factor, Ext claim) {
    this.exchange = exchange;
    this.claimedSum = factor.times(claim);
    this.claim = claim;
    this.factor = factor;
    this.finished = claim.field().zero();
  }

  /** Binds {@code count} variables of Σ_x summand(x). */
  public void run(Summand summand, int count) {
    for (int round = 0; round < count; round++) {
      Ext[] sums = summand.sums();
      Univariate polynomial = interpolate(sums, claim.minus(sums[0]));
      Ext challenge = send(polynomial.times(new Univariate(List.of(factor))));
      claim = polynomial.evaluate(challenge);
      summand.bind(challenge);
    }
  }

  /**
   * Binds a variable for each coordinate of {@code point} in Σ_x eq(point, x)·summand(x). The
   * summand's sums include only the eq factors of the variables before the round's own.
   */
  public void runWeighted(Summand summand, Point point) {
    for (int bit = 0; bit < point.dimension(); bit++) {
      Ext z = point.forBit(bit);
      Ext[] sums = summand.sums();
      // claim = (1 − z)·g(0) + z·g(1)
      Ext atOne = sums[0].plus(claim.minus(sums[0]).times(z.inverse()));
      Univariate polynomial = interpolate(sums, atOne);
      Ext weightAtOne = factor.times(z);
      Ext challenge = send(polynomial.timesLine(factor.minus(weightAtOne), weightAtOne));
      claim = polynomial.evaluate(challenge);
      factor = factor.times(Eq.of(z, challenge));
      summand.bind(challenge);
    }
  }

  /** Takes a part whose variables are all bound, and has this value, out of the summand. */
  public void setAside(Ext value) {
    claim = claim.minus(value);
    finished = finished.plus(factor.times(value));
  }

  /** The challenges so far, the latest first. */
  public Point point() {
    return new Point(claim.field(), List.copyOf(challenges));
  }

  public SumcheckProof proof() {
    return new SumcheckProof(
        List.copyOf(rounds), claimedSum, point(), factor.times(claim).plus(finished));
  }

  private static Univariate interpolate(Ext[] sums, Ext atOne) {
    Ext[] values = new Ext[sums.length + 1];
    System.arraycopy(sums, 0, values, 1, sums.length);
    values[0] = sums[0];
    values[1] = atOne;
    return Univariate.through(values);
  }

  private Ext send(Univariate active) {
    Univariate polynomial = active.plus(new Univariate(List.of(claim.field().zero(), finished)));
    rounds.add(polynomial);
    Ext challenge = exchange.apply(polynomial);
    finished = finished.times(challenge);
    challenges.addFirst(challenge);
    return challenge;
  }
}
