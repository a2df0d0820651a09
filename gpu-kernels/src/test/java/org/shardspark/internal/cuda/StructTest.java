package org.shardspark.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.shardspark.internal.field.Ext;

class StructTest {
  @Test
  void alignsMembersAsCppDoes() {
    Struct inner = new Struct().pointer(1L << 32 | 2).u32(3);

    Struct outer = new Struct().u32(9).member(inner).u32(4).ext(Ext.ONE).flag(true);

    int[] words = new int[outer.bytes() / Integer.BYTES];
    outer.words().get(words);
    assertThat(words).containsExactly(9, 0, 2, 1, 3, 0, 4, 0, Montgomery.R, 0, 0, 0, 1);
  }
}
