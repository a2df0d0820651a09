package org.shardspark.internal.sumcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.transcript.Challenger;

class SumcheckProverTest {
  private final Samples samples = new Samples(KOALA_BEAR, 1);

  /** A multilinear summand, for a sum that is weighted by eq(point, ·). */
  private static final class Weighted implements Summand {
    private Mle values;
    private Point point;

    Weighted(Mle values, Point point) {
      this.values = values;
      this.point = point;
    }

    @Override
    public Ext[] sums() {
      return new Ext[] {values.bindLast(KOALA_BEAR.zero()).evaluate(point.withoutLast(1))};
    }

    @Override
    public void bind(Ext challenge) {
      values = values.bindLast(challenge);
      point = point.withoutLast(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 1", "5, 3", "5, 6", "64, 6"})
  void reducesAnInnerProductToOnePoint(int size, int dimension) {
    Mle a = new Mle(KOALA_BEAR, List.of(samples.exts(size)));
    Mle b = new Mle(KOALA_BEAR, List.of(samples.exts(size)));
    Ext claim =
        IntStream.range(0, size)
            .mapToObj(i -> a.get(i).times(b.get(i)))
            .reduce(KOALA_BEAR.zero(), Ext::plus);
    SumcheckProver prover = new SumcheckProver(new Challenger(KOALA_BEAR), claim);

    prover.run(new InnerProduct(KOALA_BEAR, a.values(), b.values()), dimension);

    SumcheckProof proof = prover.proof();
    replay(proof, claim, 2);
    assertThat(proof.finalValue())
        .isEqualTo(a.evaluate(proof.point()).times(b.evaluate(proof.point())));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2, 5})
  void multipliesInTheEqFactorsAcrossSeveralRuns(int firstRounds) {
    Point point = samples.point(5);
    Mle values = new Mle(KOALA_BEAR, List.of(samples.exts(29)));
    SumcheckProver prover = new SumcheckProver(new Challenger(KOALA_BEAR), values.evaluate(point));
    Summand summand = new Weighted(values, point);

    prover.runWeighted(summand, point.last(firstRounds));
    prover.runWeighted(summand, point.withoutLast(firstRounds));

    SumcheckProof proof = prover.proof();
    replay(proof, values.evaluate(point), 2);
    assertThat(proof.finalValue())
        .isEqualTo(Eq.of(point, proof.point()).times(values.evaluate(proof.point())));
  }

  @Test
  void sendsTheRoundsOfAMultipleOfItsSummand() {
    List<Ext> a = List.of(samples.exts(8));
    List<Ext> b = List.of(samples.exts(8));
    Ext factor = samples.ext();
    Ext claim = KOALA_BEAR.dot(a, b);
    SumcheckProver scaled = withFactor(factor, claim);
    SumcheckProver plain = new SumcheckProver(new Challenger(KOALA_BEAR), factor.times(claim));

    scaled.run(new InnerProduct(KOALA_BEAR, a, b), 3);
    plain.run(new InnerProduct(KOALA_BEAR, a.stream().map(factor::times).toList(), b), 3);

    assertThat(scaled.proof()).isEqualTo(plain.proof());
  }

  /** The part is a constant, so its weighted sum is itself. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2, 4})
  void multipliesAPartThatIsSetAsideByEachLaterVariable(int rounds) {
    Point point = samples.point(4);
    Mle values = new Mle(KOALA_BEAR, List.of(samples.exts(16)));
    Ext part = samples.ext();
    Ext factor = samples.ext();
    Ext claim = values.evaluate(point).plus(part);
    SumcheckProver prover = withFactor(factor, claim);
    Mle withPart = new Mle(KOALA_BEAR, values.values().stream().map(part::plus).toList());

    prover.runWeighted(new Weighted(withPart, point), point.last(rounds));
    prover.setAside(part);
    Mle rest = values;
    for (int bit = 0; bit < rounds; bit++) {
      rest = rest.bindLast(prover.point().forBit(bit));
    }
    prover.runWeighted(new Weighted(rest, point.withoutLast(rounds)), point.withoutLast(rounds));

    Point bound = prover.point();
    Ext aside =
        bound.withoutLast(rounds).coordinates().stream()
            .reduce(part.times(Eq.of(point.last(rounds), bound.last(rounds))), Ext::times);
    replay(prover.proof(), factor.times(claim), 2);
    assertThat(prover.proof().finalValue())
        .isEqualTo(factor.times(Eq.of(point, bound).times(values.evaluate(bound)).plus(aside)));
  }

  private static SumcheckProver withFactor(Ext factor, Ext claim) {
    Challenger challenger = new Challenger(KOALA_BEAR);
    return new SumcheckProver(
        polynomial -> {
          challenger.observeAll(polynomial.coefficients());
          return challenger.sample();
        },
        factor,
        claim);
  }

  private static void replay(SumcheckProof proof, Ext claimedSum, int degree) {
    Challenger challenger = new Challenger(KOALA_BEAR);
    Ext claim = claimedSum;
    for (int round = 0; round < proof.point().dimension(); round++) {
      Univariate polynomial = proof.rounds().get(round);
      assertThat(polynomial.coefficients()).hasSize(degree + 1);
      assertThat(polynomial.evaluate(KOALA_BEAR.zero()).plus(polynomial.evaluate(KOALA_BEAR.one())))
          .isEqualTo(claim);
      challenger.observeAll(polynomial.coefficients());
      assertThat(proof.point().forBit(round)).isEqualTo(challenger.sample());
      claim = polynomial.evaluate(proof.point().forBit(round));
    }
    assertThat(proof.claimedSum()).isEqualTo(claimedSum);
    assertThat(proof.finalValue()).isEqualTo(claim);
  }
}
