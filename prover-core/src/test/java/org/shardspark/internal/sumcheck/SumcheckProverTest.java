package org.shardspark.internal.sumcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.stream.IntStream;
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
  private final Samples samples = new Samples(1);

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
