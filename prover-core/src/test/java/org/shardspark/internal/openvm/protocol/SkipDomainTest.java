package org.shardspark.internal.openvm.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.testing.Samples;

/** Each operation against a polynomial that is given by its coefficients. */
class SkipDomainTest {
  private final Samples samples = new Samples(BABY_BEAR, 1);

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void recoversAPolynomialAndItsValuesFromItsLanes(int logLanes) {
    SkipDomain domain = new SkipDomain(logLanes);
    Univariate polynomial = random(1 << logLanes);
    Ext[] lanes = onCoset(polynomial, logLanes, 0);
    Ext x = samples.ext();

    assertThat(domain.interpolate(lanes)).isEqualTo(polynomial);
    assertThat(domain.evaluate(lanes, x)).isEqualTo(polynomial.evaluate(x));
  }

  /** The usual closed form would divide by zero there. */
  @Test
  void aPointOfTheDomainSelectsItsLane() {
    Ext[] expected = BABY_BEAR.zeros(8);
    expected[3] = BABY_BEAR.one();

    assertThat(new SkipDomain(3).lagrange(point(3, 0, 3))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 8", "4, 3", "4, 4", "5, 2"})
  void recoversAPolynomialFromSeveralCosets(int logLanes, int cosets) {
    Univariate polynomial = random(cosets << logLanes);
    List<Ext[]> values =
        IntStream.range(0, cosets).mapToObj(coset -> onCoset(polynomial, logLanes, coset)).toList();

    assertThat(new SkipDomain(logLanes).interpolate(values)).isEqualTo(polynomial);
  }

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 5", "4, 16", "4, 61", "5, 280"})
  void sumsAPolynomialOfAnyDegree(int logLanes, int coefficients) {
    Univariate polynomial = random(coefficients);

    assertThat(Stream.of(onCoset(polynomial, logLanes, 0)).reduce(Ext::plus))
        .contains(new SkipDomain(logLanes).sum(polynomial));
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "2, 7", "4, 1", "4, 3", "5, 2"})
  void mapsLanesToACoset(int logLanes, int coset) {
    Univariate polynomial = random(1 << logLanes);

    assertThat(apply(new SkipDomain(logLanes).toCoset(coset), onCoset(polynomial, logLanes, 0)))
        .containsExactly(onCoset(polynomial, logLanes, coset));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5})
  void aMessageHasItsBlocksValueAtTheUnfoldedPoint(int logLanes) {
    Univariate polynomial = random(1 << logLanes);
    Prism point = new Prism(samples.ext(), samples.point(0));

    List<Ext> message =
        apply(new SkipDomain(logLanes).toMessage(), onCoset(polynomial, logLanes, 0));

    assertThat(new Mle(BABY_BEAR, message).evaluate(point.unfolded(logLanes)))
        .isEqualTo(polynomial.evaluate(point.lane()));
  }

  private Univariate random(int coefficients) {
    return new Univariate(List.of(samples.exts(coefficients)));
  }

  private static Ext[] onCoset(Univariate polynomial, int logLanes, int coset) {
    return IntStream.range(0, 1 << logLanes)
        .mapToObj(lane -> polynomial.evaluate(point(logLanes, coset, lane)))
        .toArray(Ext[]::new);
  }

  private static Ext point(int logLanes, int coset, int lane) {
    return BABY_BEAR
        .ext(BABY_BEAR.power(BABY_BEAR.generator(), coset))
        .times(BABY_BEAR.power(BABY_BEAR.rootOfUnity(logLanes), lane));
  }

  private static List<Ext> apply(int[] matrix, Ext[] lanes) {
    List<Ext> weights = Arrays.stream(matrix).mapToObj(BABY_BEAR::ext).toList();
    return IntStream.range(0, lanes.length)
        .mapToObj(
            row ->
                BABY_BEAR.dot(List.of(lanes), weights.subList(row * lanes.length, weights.size())))
        .toList();
  }
}
