package org.shardspark.internal.sumcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.testing.Samples;

class UnivariateTest {
  private final Samples samples = new Samples(KOALA_BEAR, 1);

  @ParameterizedTest
  @CsvSource({
    "KOALA_BEAR, 1",
    "KOALA_BEAR, 2",
    "KOALA_BEAR, 3",
    "KOALA_BEAR, 16",
    "BABY_BEAR, 5",
    "BABY_BEAR, 16"
  })
  void interpolationRecoversTheCoefficients(Field field, int count) {
    Univariate polynomial = new Univariate(List.of(new Samples(field, 1).exts(count)));
    Ext[] values =
        IntStream.range(0, count)
            .mapToObj(field::ext)
            .map(polynomial::evaluate)
            .toArray(Ext[]::new);

    assertThat(Univariate.through(values)).isEqualTo(polynomial);
  }

  @Test
  void coefficientsRiseAndLeadingZerosStay() {
    assertThat(
            Univariate.through(KOALA_BEAR.ext(5), KOALA_BEAR.ext(7), KOALA_BEAR.ext(9))
                .coefficients())
        .containsExactly(KOALA_BEAR.ext(5), KOALA_BEAR.ext(2), KOALA_BEAR.zero());
  }

  @Test
  void multipliesByALine() {
    Univariate polynomial = new Univariate(List.of(samples.exts(4)));
    Ext atZero = samples.ext();
    Ext atOne = samples.ext();
    Ext x = samples.ext();

    assertThat(polynomial.timesLine(atZero, atOne).evaluate(x))
        .isEqualTo(polynomial.evaluate(x).times(x.interpolate(atZero, atOne)));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 4", "5, 2", "16, 16"})
  void addsAndMultipliesAndKeepsEveryCoefficient(int leftCount, int rightCount) {
    Univariate left = new Univariate(List.of(samples.exts(leftCount)));
    Univariate right = new Univariate(List.of(samples.exts(rightCount)));
    Ext x = samples.ext();

    assertThat(left.plus(right).evaluate(x)).isEqualTo(left.evaluate(x).plus(right.evaluate(x)));
    assertThat(left.plus(right).coefficients()).hasSize(Math.max(leftCount, rightCount));
    assertThat(left.times(right).evaluate(x)).isEqualTo(left.evaluate(x).times(right.evaluate(x)));
    assertThat(left.times(right).coefficients()).hasSize(leftCount + rightCount - 1);
  }
}
