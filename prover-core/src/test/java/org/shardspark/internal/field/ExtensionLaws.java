package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.testing.Fields;

/** What holds in the extension of either field by X⁴ = w. */
abstract class ExtensionLaws extends FieldLaws<Ext> {
  private final Field field;
  private final int w;

  ExtensionLaws(Field field, int w) {
    this.field = field;
    this.w = w;
  }

  @Provide
  @Override
  Arbitrary<Ext> elements() {
    return Fields.extension(field);
  }

  @Override
  Ext of(int small) {
    return field.ext(small);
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
  void multipliesAsPolynomialsModuloXToTheFourthMinusW(
      @ForAll("elements") Ext a, @ForAll("elements") Ext b) {
    int[] product = new int[Ext.DEGREE];
    for (int i = 0; i < Ext.DEGREE; i++) {
      for (int j = 0; j < Ext.DEGREE; j++) {
        int term = field.multiply(a.coefficient(i), b.coefficient(j));
        int k = (i + j) % Ext.DEGREE;
        product[k] = field.add(product[k], field.multiply(term, i + j == k ? 1 : w));
      }
    }

    assertThat(a.times(b)).isEqualTo(field.ext(product, 0));
    assertThat(a.times(b.c0())).isEqualTo(a.times(field.ext(b.c0())));
  }

  @Test
  void squaresTheLargestCoefficients() {
    int last = field.p() - 1;
    Ext largest = new Ext(field, last, last, last, last);

    assertThat(largest.times(largest)).isEqualTo(new Ext(field, 1 + 3 * w, 2 + 2 * w, 3 + w, 4));
  }

  @Property(seed = SEED)
  void drawsLines(@ForAll("elements") Ext atZero, @ForAll("elements") Ext atOne) {
    assertThat(field.zero().interpolate(atZero, atOne)).isEqualTo(atZero);
    assertThat(field.one().interpolate(atZero, atOne)).isEqualTo(atOne);
    assertThat(field.ext(2).interpolate(atZero, atOne)).isEqualTo(atZero.reflect(atOne));
  }

  @Property(seed = SEED)
  void squaresRepeatedly(@ForAll("elements") Ext a) {
    Ext[] powers = Ext.progression(field.one(), a, 9);
    assertThat(a.squared(0)).isEqualTo(a);
    assertThat(a.squared(3)).isEqualTo(powers[8]);
  }
}
