package org.shardspark.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.junit.jupiter.api.Test;

class StructTest {
  @Test
  void alignsMembersAsCppDoes() {
    Struct inner = new Struct().pointer(1L << 32 | 2).u32(3);

    Struct outer = new Struct().u32(9).member(inner).u32(4).ext(KOALA_BEAR.one()).flag(true);

    int[] words = new int[outer.bytes() / Integer.BYTES];
    outer.words().get(words);
    assertThat(words)
        .containsExactly(9, 0, 2, 1, 3, 0, 4, 0, Montgomery.from(KOALA_BEAR, 1), 0, 0, 0, 1);
  }
}
