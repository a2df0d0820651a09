package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.testing.Fields;

class KoalaBearTest extends FieldLaws<Integer> {
  private static final BigInteger P = BigInteger.valueOf(KoalaBear.P);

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
    return KoalaBear.add(a, b);
  }

  @Override
  Integer subtract(Integer a, Integer b) {
    return KoalaBear.subtract(a, b);
  }

  @Override
  Integer negate(Integer a) {
    return KoalaBear.negate(a);
  }

  @Override
  Integer multiply(Integer a, Integer b) {
    return KoalaBear.multiply(a, b);
  }

  @Override
  Integer inverse(Integer a) {
    return KoalaBear.inverse(a);
  }

  @Property(seed = SEED)
  void agreesWithBigIntegers(@ForAll("elements") int a, @ForAll("elements") int b) {
    BigInteger x = BigInteger.valueOf(a);
    BigInteger y = BigInteger.valueOf(b);

    assertThat(KoalaBear.add(a, b)).isEqualTo(x.add(y).mod(P).intValue());
    assertThat(KoalaBear.multiply(a, b)).isEqualTo(x.multiply(y).mod(P).intValue());
    assertThat(KoalaBear.power(a, b)).isEqualTo(x.modPow(y, P).intValue());
  }

  @Property(seed = SEED)
  void shrinkingKeepsTheUnsignedResidue(@ForAll long value) {
    long small = KoalaBear.shrink(value);

    assertThat(small).isBetween(0L, 1L << 58);
    assertThat(small % KoalaBear.P).isEqualTo(Long.remainderUnsigned(value, KoalaBear.P));
  }

  @Test
  void rootsOfUnityAreTheSquaresOfSp1s() {
    assertThat(KoalaBear.rootOfUnity(KoalaBear.TWO_ADICITY)).isEqualTo(0x6ac49f88);
    assertThat(KoalaBear.rootOfUnity(1)).isEqualTo(KoalaBear.P - 1);
    for (int log = 0; log < KoalaBear.TWO_ADICITY; log++) {
      assertThat(KoalaBear.rootOfUnity(log))
          .isEqualTo(KoalaBear.power(KoalaBear.rootOfUnity(log + 1), 2));
    }
  }
}
