package org.shardspark.internal.testing;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import org.shardspark.internal.field.Ext;

/** Field elements for property tests, with the extremes as edge cases. */
public final class Fields {
  private Fields() {}

  public static Arbitrary<Integer> base() {
    return Arbitraries.integers()
        .between(0, KOALA_BEAR.p() - 1)
        .withDistribution(RandomDistribution.uniform());
  }

  public static Arbitrary<Ext> extension() {
    return base().array(int[].class).ofSize(Ext.DEGREE).map(words -> KOALA_BEAR.ext(words, 0));
  }
}
