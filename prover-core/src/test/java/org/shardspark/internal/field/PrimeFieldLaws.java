package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.testing.Fields;

/** What holds in both fields of 31 bits. */
abstract class PrimeFieldLaws extends FieldLaws<Integer> {
  private final Field field;
  private final BigInteger p;

  PrimeFieldLaws(Field field) {
    this.field = field;
    this.p = BigInteger.valueOf(field.p());
  }

  @Provide
  @Override
  Arbitrary<Integer> elements() {
    return Fields.base(field);
  }

  @Override
  Integer of(int small) {
    return small;
  }

  @Override
  Integer add(Integer a, Integer b) {
    return field.add(a, b);
  }

  @Override
  Integer subtract(Integer a, Integer b) {
    return field.subtract(a, b);
  }

  @Override
  Integer negate(Integer a) {
    return field.negate(a);
  }

  @Override
  Integer multiply(Integer a, Integer b) {
    return field.multiply(a, b);
  }

  @Override
  Integer inverse(Integer a) {
    return field.inverse(a);
  }

  @Property(seed = SEED)
  void agreesWithBigIntegers(@ForAll("elements") int a, @ForAll("elements") int b) {
    BigInteger x = BigInteger.valueOf(a);
    BigInteger y = BigInteger.valueOf(b);

    assertThat(field.add(a, b)).isEqualTo(x.add(y).mod(p).intValue());
    assertThat(field.multiply(a, b)).isEqualTo(x.multiply(y).mod(p).intValue());
    assertThat(field.power(a, b)).isEqualTo(x.modPow(y, p).intValue());
  }

  @Property(seed = SEED)
  void shrinkingKeepsTheUnsignedResidue(@ForAll long value) {
    long small = field.shrink(value);

    assertThat(small).isBetween(0L, (1L << 32) + (value >>> 4));
    assertThat(small % field.p()).isEqualTo(Long.remainderUnsigned(value, field.p()));
  }

  @Test
  void eachRootOfUnityIsTheSquareOfTheNext() {
    assertThat(field.rootOfUnity(1)).isEqualTo(field.p() - 1);
    for (int log = 0; log < field.maxLogDomain(); log++) {
      assertThat(field.rootOfUnity(log)).isEqualTo(field.power(field.rootOfUnity(log + 1), 2));
    }
  }

  @Property(seed = SEED)
  void reducesEveryLongThatIsNotNegative(@ForAll long any) {
    long value = any & Long.MAX_VALUE;
    long multiple = value - value % field.p();
    assertThat(field.reduce(value)).isEqualTo(value % field.p());
    assertThat(field.reduce(multiple)).isZero();
    if (multiple > 0) {
      assertThat(field.reduce(multiple - 1)).isEqualTo(field.p() - 1);
    }
  }

  @Test
  void invertsPowersOfTwo() {
    for (int log = 0; log <= field.maxLogDomain(); log++) {
      assertThat(field.inversePowerOfTwo(log)).isEqualTo(field.inverse(1 << log));
    }
  }
}
