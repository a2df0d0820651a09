package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.math.BigInteger;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.testing.Fields;

class KoalaBearTest extends FieldLaws<Integer> {
  private static final BigInteger P = BigInteger.valueOf(KOALA_BEAR.p());

  @Provide
  @Override
  Arbitrary<Integer> elements() {
    return Fields.base();
  }

  @Override
  Integer of(int small) {
    return small;
  }

  @Override
  Integer add(Integer a, Integer b) {
    return KOALA_BEAR.add(a, b);
  }

  @Override
  Integer subtract(Integer a, Integer b) {
    return KOALA_BEAR.subtract(a, b);
  }

  @Override
  Integer negate(Integer a) {
    return KOALA_BEAR.negate(a);
  }

  @Override
  Integer multiply(Integer a, Integer b) {
    return KOALA_BEAR.multiply(a, b);
  }

  @Override
  Integer inverse(Integer a) {
    return KOALA_BEAR.inverse(a);
  }

  @Property(seed = SEED)
  void agreesWithBigIntegers(@ForAll("elements") int a, @ForAll("elements") int b) {
    BigInteger x = BigInteger.valueOf(a);
    BigInteger y = BigInteger.valueOf(b);

    assertThat(KOALA_BEAR.add(a, b)).isEqualTo(x.add(y).mod(P).intValue());
    assertThat(KOALA_BEAR.multiply(a, b)).isEqualTo(x.multiply(y).mod(P).intValue());
    assertThat(KOALA_BEAR.power(a, b)).isEqualTo(x.modPow(y, P).intValue());
  }

  @Property(seed = SEED)
  void shrinkingKeepsTheUnsignedResidue(@ForAll long value) {
    long small = KOALA_BEAR.shrink(value);

    assertThat(small).isBetween(0L, 1L << 58);
    assertThat(small % KOALA_BEAR.p()).isEqualTo(Long.remainderUnsigned(value, KOALA_BEAR.p()));
  }

  @Test
  void rootsOfUnityAreTheSquaresOfSp1s() {
    assertThat(KOALA_BEAR.rootOfUnity(KOALA_BEAR.maxLogDomain())).isEqualTo(0x6ac49f88);
    assertThat(KOALA_BEAR.rootOfUnity(1)).isEqualTo(KOALA_BEAR.p() - 1);
    for (int log = 0; log < KOALA_BEAR.maxLogDomain(); log++) {
      assertThat(KOALA_BEAR.rootOfUnity(log))
          .isEqualTo(KOALA_BEAR.power(KOALA_BEAR.rootOfUnity(log + 1), 2));
    }
  }
}
