package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** What holds in every field. */
abstract class FieldLaws<T> {
  static final String SEED = "1";

  @Provide
  abstract Arbitrary<T> elements();

  abstract T of(int small);

  abstract T add(T a, T b);

  abstract T subtract(T a, T b);

  abstract T negate(T a);

  abstract T multiply(T a, T b);

  abstract T inverse(T a);

  @Property(seed = SEED)
  void operationsCommute(@ForAll("elements") T a, @ForAll("elements") T b) {
    assertThat(add(a, b)).isEqualTo(add(b, a));
    assertThat(multiply(a, b)).isEqualTo(multiply(b, a));
  }

  @Property(seed = SEED)
  void operationsAssociateAndDistribute(
      @ForAll("elements") T a, @ForAll("elements") T b, @ForAll("elements") T c) {
    assertThat(add(add(a, b), c)).isEqualTo(add(a, add(b, c)));
    assertThat(multiply(multiply(a, b), c)).isEqualTo(multiply(a, multiply(b, c)));
    assertThat(multiply(a, add(b, c))).isEqualTo(add(multiply(a, b), multiply(a, c)));
  }

  @Property(seed = SEED)
  void zeroAndOneAreNeutral(@ForAll("elements") T a) {
    assertThat(add(a, of(0))).isEqualTo(a);
    assertThat(multiply(a, of(1))).isEqualTo(a);
  }

  @Property(seed = SEED)
  void subtractionUndoesAddition(@ForAll("elements") T a, @ForAll("elements") T b) {
    assertThat(subtract(add(a, b), b)).isEqualTo(a);
    assertThat(add(a, negate(a))).isEqualTo(of(0));
  }

  @Property(seed = SEED)
  void everythingButZeroHasAnInverse(@ForAll("elements") T a) {
    if (a.equals(of(0))) {
      assertThatThrownBy(() -> inverse(a)).isInstanceOf(ArithmeticException.class);
    } else {
      assertThat(multiply(a, inverse(a))).isEqualTo(of(1));
    }
  }
}
