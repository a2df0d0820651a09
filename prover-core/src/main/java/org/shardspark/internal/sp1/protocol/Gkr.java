package org.shardspark.internal.sp1.protocol;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.transcript.Challenger;

/** The steps of LogUp-GKR that prover and verifier take alike. */
public final class Gkr {
  /** The claim on one layer: its numerators and denominators at a point. */
  public record Claim(Point point, Ext numerator, Ext denominator) {
    public Ext batched(Ext lambda) {
      return lambda.times(numerator).plus(denominator);
    }
  }

  private Gkr() {}

  public static Claim claimOnOutput(
      Challenger challenger, List<Ext> numerators, List<Ext> denominators) {
    challenger.observeWithLength(numerators);
    challenger.observeWithLength(denominators);
    Point point = challenger.samplePoint(Bits.logCeiling(numerators.size()));
    return new Claim(
        point,
        new Mle(KOALA_BEAR, numerators).evaluate(point),
        new Mle(KOALA_BEAR, denominators).evaluate(point));
  }

  public static Claim claimBelow(Challenger challenger, GkrProof.Layer layer) {
    challenger.observeAll(layer.fractions());
    Ext parity = challenger.sample();
    return new Claim(
        layer.sumcheck().point().append(parity),
        parity.interpolate(layer.numerator0(), layer.numerator1()),
        parity.interpolate(layer.denominator0(), layer.denominator1()));
  }

  /** Unlike the zerocheck, this leaves out the length of an empty list. */
  public static void observeValues(Challenger challenger, List<ChipValues> values) {
    challenger.observe(values.size());
    for (ChipValues chip : values) {
      if (!chip.preprocessed().isEmpty()) {
        challenger.observeWithLength(chip.preprocessed());
      }
      challenger.observeWithLength(chip.main());
    }
  }
}
