package org.shardspark.internal.sumcheck;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.multilinear.Mle;

/** The product of two short vectors, summed on the host. */
public final class InnerProduct implements Summand {
  private Mle values;
  private Mle weights;

  public InnerProduct(Field field, List<Ext> values, List<Ext> weights) {
    this.values = new Mle(field, values);
    this.weights = new Mle(field, weights);
  }

  @Override
  public Ext[] sums() {
    Ext atZero = values.field().zero();
    Ext atTwo = values.field().zero();
    for (int i = 0; i < values.values().size(); i += 2) {
      atZero = atZero.plus(values.get(i).times(weights.get(i)));
      atTwo =
          atTwo.plus(
              values
                  .get(i)
                  .reflect(values.get(i + 1))
                  .times(weights.get(i).reflect(weights.get(i + 1))));
    }
    return new Ext[] {atZero, atTwo};
  }

  @Override
  public void bind(Ext challenge) {
    values = values.bindLast(challenge);
    weights = weights.bindLast(challenge);
  }

  /** The first vector at the bound point, once every variable is bound. */
  public Ext value() {
    return values.get(0);
  }

  public Ext weight() {
    return weights.get(0);
  }
}
