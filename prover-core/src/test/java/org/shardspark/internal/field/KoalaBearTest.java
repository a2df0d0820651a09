package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.junit.jupiter.api.Test;

class KoalaBearTest extends PrimeFieldLaws {
  KoalaBearTest() {
    super(KOALA_BEAR);
  }

  @Test
  void theLargestRootOfUnityIsSp1s() {
    assertThat(KOALA_BEAR.rootOfUnity(24)).isEqualTo(0x6ac49f88);
  }
}
