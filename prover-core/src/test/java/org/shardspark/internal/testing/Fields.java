package org.shardspark.internal.testing;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;

/** Field elements for property tests, with the extremes as edge cases. */
public final class Fields {
  private Fields() {}

  public static Arbitrary<Integer> base(Field field) {
    return Arbitraries.integers()
        .between(0, field.p() - 1)
        .withDistribution(RandomDistribution.uniform());
  }

  public static Arbitrary<Ext> extension(Field field) {
    return base(field).array(int[].class).ofSize(Ext.DEGREE).map(words -> field.ext(words, 0));
  }
}
