package org.shardspark.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.testing.Samples;

/** The vector arithmetic against {@link Ext}, in every mix of the two fields. */
class TileTest {
  private static final int LENGTH = Tile.SIZE - 3;

  private final Samples samples = new Samples(1);

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 4", "4, 1", "4, 4"})
  void multipliesAndCombines(int leftDegree, int rightDegree) {
    Ext[] a = values(leftDegree);
    Ext[] b = values(rightDegree);
    Tile left = Tile.of(a);

    assertHolds(
        new Tile(KOALA_BEAR).setLine(left, Tile.of(b), 3),
        i -> KOALA_BEAR.ext(3).interpolate(a[i], b[i]));
    assertHolds(left.setProduct(left, Tile.of(b)), i -> a[i].times(b[i]));
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1", "1, 1, 4", "1, 4, 1", "1, 4, 4", "4, 1, 1", "4, 1, 4", "4, 4, 1", "4, 4, 4"
  })
  void addsAMultiple(int degree, int factorDegree, int otherDegree) {
    Ext[] a = values(degree);
    Ext[] b = values(otherDegree);

    for (Ext factor : Arrays.copyOf(values(factorDegree), 3)) {
      assertHolds(Tile.of(a).addMultiple(factor, Tile.of(b)), i -> a[i].plus(factor.times(b[i])));
    }
  }

  /** The first has the largest coefficients. */
  private Ext[] values(int degree) {
    int last = KOALA_BEAR.p() - 1;
    Ext[] values = samples.exts(LENGTH);
    values[0] = new Ext(KOALA_BEAR, last, last, last, last);
    return degree == 1
        ? Arrays.stream(values).map(value -> KOALA_BEAR.ext(value.c0())).toArray(Ext[]::new)
        : values;
  }

  private static void assertHolds(Tile tile, IntFunction<Ext> expected) {
    Column column = Column.allocate(KOALA_BEAR, LENGTH);
    tile.store(column, 0);

    assertThat(column.toList()).isEqualTo(IntStream.range(0, LENGTH).mapToObj(expected).toList());
    assertThat(column.toList().stream().reduce(Ext::plus)).contains(tile.sum());
  }
}
