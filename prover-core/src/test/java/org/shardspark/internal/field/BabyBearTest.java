package org.shardspark.internal.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import org.junit.jupiter.api.Test;

class BabyBearTest extends PrimeFieldLaws {
  BabyBearTest() {
    super(BABY_BEAR);
  }

  @Test
  void theLargestRootOfUnityIsTheSquareOfOpenVms() {
    assertThat(BABY_BEAR.rootOfUnity(26)).isEqualTo(BABY_BEAR.power(0x1a427a41, 2));
  }
}
