package org.shardspark.internal.sp1.protocol;

import java.util.function.IntFunction;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.transcript.Challenger;

/** A tuple's denominator is alpha + betas[0]·bus + Σ betas[j + 1]·value_j. */
@SuppressWarnings("ArrayRecordComponent")
public record LookupChallenges(Ext alpha, Ext[] betas) {
  public static LookupChallenges sample(Challenger challenger, int logTupleSlots) {
    Ext alpha = challenger.sample();
    Ext[] betas = Eq.table(challenger.samplePoint(logTupleSlots));
    // With this one SP1 batches the constraints on public values, which we check one by one.
    challenger.sample();
    return new LookupChallenges(alpha, betas);
  }

  public Ext denominator(Lookup lookup, IntFunction<Ext> nodeValue) {
    Ext sum = alpha.plus(betas[0].times(lookup.bus()));
    for (int j = 0; j < lookup.values().size(); j++) {
      sum = sum.plus(betas[j + 1].times(nodeValue.apply(lookup.values().get(j))));
    }
    return sum;
  }
}
