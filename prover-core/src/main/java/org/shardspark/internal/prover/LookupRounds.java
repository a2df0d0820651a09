package org.shardspark.internal.prover;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.Fractions;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.proof.GkrProof;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.Summand;

/** The last rounds of a GKR layer, over the lookups. There are few enough to sum on the host. */
final class LookupRounds implements Summand {
  /** The even and the odd fraction below one entry of the layer. */
  private record Children(Ext n0, Ext n1, Ext d0, Ext d1) {
    static final Children PADDING = new Children(Ext.ZERO, Ext.ZERO, Ext.ONE, Ext.ONE);

    Children towards(Children high, Ext x) {
      return new Children(
          x.interpolate(n0, high.n0),
          x.interpolate(n1, high.n1),
          x.interpolate(d0, high.d0),
          x.interpolate(d1, high.d1));
    }

    Children atTwo(Children high) {
      return new Children(
          n0.reflect(high.n0), n1.reflect(high.n1), d0.reflect(high.d0), d1.reflect(high.d1));
    }

    /** One less than the summand, for numerators that already carry lambda. */
    Ext excess() {
      return d0.times(n1.plus(d1)).plus(n0.times(d1)).minus(Ext.ONE);
    }
  }

  private final Ext lambda;
  private final Children[] entries;
  private final Ext[] weights;
  private int count;
  private int weightCount;

  LookupRounds(Fractions fractions, Ext lambda, Ext[] lookupWeights) {
    List<Ext> n = fractions.numerators();
    List<Ext> d = fractions.denominators();
    this.lambda = lambda;
    this.count = n.size() / 2;
    this.entries = new Children[count];
    Arrays.setAll(
        entries,
        i ->
            new Children(
                lambda.times(n.get(2 * i)),
                lambda.times(n.get(2 * i + 1)),
                d.get(2 * i),
                d.get(2 * i + 1)));
    this.weights = lookupWeights.clone();
    this.weightCount = weights.length;
  }

  @Override
  public Ext[] sums() {
    // Summing an eq table over its last variable leaves the table of the others.
    weightCount /= 2;
    for (int j = 0; j < weightCount; j++) {
      weights[j] = weights[2 * j].plus(weights[2 * j + 1]);
    }
    Ext atZero = Ext.ONE;
    Ext atTwo = Ext.ONE;
    for (int j = 0; 2 * j < count; j++) {
      Children low = entries[2 * j];
      atZero = atZero.plus(weights[j].times(low.excess()));
      atTwo = atTwo.plus(weights[j].times(low.atTwo(entry(2 * j + 1)).excess()));
    }
    return new Ext[] {atZero, atTwo};
  }

  @Override
  public void bind(Ext challenge) {
    for (int j = 0; 2 * j < count; j++) {
      entries[j] = entries[2 * j].towards(entry(2 * j + 1), challenge);
    }
    count = (count + 1) / 2;
  }

  GkrProof.Layer finish(SumcheckProof sumcheck) {
    Children last = entries[0];
    Ext unscale = lambda.inverse();
    return new GkrProof.Layer(
        sumcheck, last.n0.times(unscale), last.n1.times(unscale), last.d0, last.d1);
  }

  private Children entry(int index) {
    return index < count ? entries[index] : Children.PADDING;
  }
}
