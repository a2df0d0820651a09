package org.shardspark.internal.sumcheck;

import org.shardspark.internal.field.Ext;

/** What a sumcheck needs of the polynomial that it sums. The last variable is bound first. */
public interface Summand {
  /** The sum over the other variables with the last at 0, 2, 3, …, degree. */
  Ext[] sums();

  void bind(Ext challenge);
}
