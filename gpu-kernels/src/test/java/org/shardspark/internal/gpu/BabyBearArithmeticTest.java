package org.shardspark.internal.gpu;

import static org.shardspark.internal.field.Field.BABY_BEAR;

class BabyBearArithmeticTest extends ArithmeticLaws {
  BabyBearArithmeticTest() {
    super(BABY_BEAR);
  }
}
