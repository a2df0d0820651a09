package org.shardspark.internal.sp1.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class GlobalSumTest {
  private static final Septic Z = Septic.of(0, 1, 0, 0, 0, 0, 0);

  @Test
  void theSeventhPowerOfZIsThreeZPlusFive() {
    assertThat(Collections.nCopies(7, Z).stream().reduce(Septic.ONE, Septic::times))
        .isEqualTo(Septic.of(5, 3, 0, 0, 0, 0, 0));
  }

  @Property(seed = "1", tries = 100)
  void anInverseUndoesAProduct(@ForAll long seed) {
    Random random = new Random(seed);
    Septic a = new Septic(random.ints(Septic.DEGREE, 1, KOALA_BEAR.p()).boxed().toList());
    Septic b = new Septic(random.ints(Septic.DEGREE, 0, KOALA_BEAR.p()).boxed().toList());

    assertThat(a.times(b).times(a.inverse())).isEqualTo(b);
  }

  @Test
  void sumsStayOnTheCurveAndZeroChangesNone() {
    GlobalSum point = new GlobalSum(GlobalSum.ZERO.x(), GlobalSum.ZERO.y().negate());
    GlobalSum twice = point.plus(point).orElseThrow();

    assertThat(twice.plus(GlobalSum.ZERO)).contains(twice);
    assertThat(GlobalSum.ZERO.plus(twice)).contains(twice);
    assertThat(List.of(GlobalSum.ZERO, GlobalSum.START, point, twice))
        .doesNotHaveDuplicates()
        .allSatisfy(GlobalSumTest::assertOnCurve);
  }

  private static void assertOnCurve(GlobalSum point) {
    Septic x = point.x();
    Septic cubic = x.times(x).times(x).minus(Septic.of(45, 0, 0, 0, 0, 0, 0).times(x).negate());

    assertThat(point.y().times(point.y()).minus(cubic)).isEqualTo(Septic.of(0, 0, 0, 41, 0, 0, 0));
  }
}
