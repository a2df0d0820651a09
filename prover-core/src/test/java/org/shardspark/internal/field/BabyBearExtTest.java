package org.shardspark.internal.field;

import static org.shardspark.internal.field.Field.BABY_BEAR;

class BabyBearExtTest extends ExtensionLaws {
  BabyBearExtTest() {
    super(BABY_BEAR, 11);
  }
}
