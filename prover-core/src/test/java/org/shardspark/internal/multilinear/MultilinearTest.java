package org.shardspark.internal.multilinear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.testing.Samples;

class MultilinearTest {
  private final Samples samples = new Samples(KOALA_BEAR, 1);

  @Test
  void coordinateZeroIsTheTopBit() {
    Mle mle = new Mle(KOALA_BEAR, List.of(samples.exts(7)));

    assertThat(mle.evaluate(corner(1, 1, 0))).isEqualTo(mle.get(6));
    assertThat(mle.evaluate(corner(0, 0, 1))).isEqualTo(mle.get(1));
    assertThat(mle.evaluate(corner(1, 1, 1))).isEqualTo(KOALA_BEAR.zero());
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 0", "1, 3", "5, 3", "8, 3", "33, 7"})
  void anExtensionWeighsItsValuesByEq(int size, int dimension) {
    Ext[] values = samples.exts(size);
    Point point = samples.point(dimension);
    Ext[] eq = Eq.table(point);

    assertThat(new Mle(KOALA_BEAR, List.of(values)).evaluate(point))
        .isEqualTo(
            IntStream.range(0, size)
                .mapToObj(i -> eq[i].times(values[i]))
                .reduce(KOALA_BEAR.zero(), Ext::plus));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5})
  void allFormsOfEqAgree(int dimension) {
    Point x = samples.point(dimension);
    Point y = samples.point(dimension);
    Ext[] table = Eq.table(x);

    assertThat(table)
        .isEqualTo(IntStream.range(0, 1 << dimension).mapToObj(i -> Eq.at(x, i)).toArray());
    assertThat(Arrays.stream(table).reduce(Ext::plus)).contains(KOALA_BEAR.one());
    assertThat(Eq.of(x, y)).isEqualTo(new Mle(KOALA_BEAR, List.of(table)).evaluate(y));
  }

  @Test
  void bindingFixesTheLastCoordinate() {
    Mle mle = new Mle(KOALA_BEAR, List.of(samples.exts(11)));
    Point rest = samples.point(3);
    Ext last = samples.ext();

    assertThat(mle.bindLast(last).evaluate(rest)).isEqualTo(mle.evaluate(rest.append(last)));
  }

  @Test
  void refusesPointsOfTheWrongDimension() {
    assertThatThrownBy(
            () -> new Mle(KOALA_BEAR, List.of(samples.exts(5))).evaluate(samples.point(2)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Eq.of(samples.point(2), samples.point(3)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  private static Point corner(int... bits) {
    return new Point(KOALA_BEAR, Arrays.stream(bits).mapToObj(KOALA_BEAR::ext).toList());
  }
}
