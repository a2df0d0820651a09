package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.testing.Fields;

class ExtTest extends FieldLaws<Ext> {
  @Provide
  @Override
  Arbitrary<Ext> elements() {
    return Fields.extension();
  }

  @Override
  Ext of(int small) {
    return KOALA_BEAR.ext(small);
  }

  @Override
  Ext add(Ext a, Ext b) {
    return a.plus(b);
  }

  @Override
  Ext subtract(Ext a, Ext b) {
    return a.minus(b);
  }

  @Override
  Ext negate(Ext a) {
    return a.negate();
  }

  @Override
  Ext multiply(Ext a, Ext b) {
    return a.times(b);
  }

  @Override
  Ext inverse(Ext a) {
    return a.inverse();
  }

  @Property(seed = SEED)
  void multipliesAsPolynomialsModuloXToTheFourthMinusThree(
      @ForAll("elements") Ext a, @ForAll("elements") Ext b) {
    int[] product = new int[Ext.DEGREE];
    for (int i = 0; i < Ext.DEGREE; i++) {
      for (int j = 0; j < Ext.DEGREE; j++) {
        int term = KOALA_BEAR.multiply(a.coefficient(i), b.coefficient(j));
        int k = (i + j) % Ext.DEGREE;
        product[k] = KOALA_BEAR.add(product[k], KOALA_BEAR.multiply(term, i + j == k ? 1 : 3));
      }
    }

    assertThat(a.times(b)).isEqualTo(KOALA_BEAR.ext(product, 0));
    assertThat(a.times(b.c0())).isEqualTo(a.times(KOALA_BEAR.ext(b.c0())));
  }

  @Test
  void squaresTheLargestCoefficients() {
    int last = KOALA_BEAR.p() - 1;
    Ext largest = new Ext(KOALA_BEAR, last, last, last, last);

    assertThat(largest.times(largest)).isEqualTo(new Ext(KOALA_BEAR, 10, 8, 6, 4));
  }

  @Property(seed = SEED)
  void drawsLines(@ForAll("elements") Ext atZero, @ForAll("elements") Ext atOne) {
    assertThat(KOALA_BEAR.zero().interpolate(atZero, atOne)).isEqualTo(atZero);
    assertThat(KOALA_BEAR.one().interpolate(atZero, atOne)).isEqualTo(atOne);
    assertThat(KOALA_BEAR.ext(2).interpolate(atZero, atOne)).isEqualTo(atZero.reflect(atOne));
  }
}
