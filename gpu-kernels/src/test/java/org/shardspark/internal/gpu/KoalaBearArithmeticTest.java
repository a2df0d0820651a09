package org.shardspark.internal.gpu;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

class KoalaBearArithmeticTest extends ArithmeticLaws {
  KoalaBearArithmeticTest() {
    super(KOALA_BEAR);
  }
}
