package org.shardspark.internal.field;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

class KoalaBearExtTest extends ExtensionLaws {
  KoalaBearExtTest() {
    super(KOALA_BEAR, 3);
  }
}
