package org.shardspark.internal.sp1.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class RadixSortTest {
  @Property(seed = "1", tries = 200)
  void ordersAsAStableSortDoes(
      @ForAll long varyingBits, @ForAll @IntRange(max = 300) int count, @ForAll long seed) {
    long[] keys = new Random(seed).longs(count).map(key -> (key & varyingBits) ^ seed).toArray();

    assertThat(RadixSort.order(keys.clone()))
        .containsExactly(
            IntStream.range(0, count)
                .boxed()
                .sorted((i, j) -> Long.compareUnsigned(keys[i], keys[j]))
                .mapToInt(Integer::intValue)
                .toArray());
  }
}
