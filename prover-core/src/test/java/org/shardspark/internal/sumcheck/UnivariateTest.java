package org.shardspark.internal.sumcheck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.testing.Samples;

class UnivariateTest {
  private final Samples samples = new Samples(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 16})
  void interpolationRecoversTheCoefficients(int count) {
    Univariate polynomial = new Univariate(List.of(samples.exts(count)));
    Ext[] values =
        IntStream.range(0, count)
            .mapToObj(KOALA_BEAR::ext)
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
}
