package org.shardspark.internal.sp1.proof;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sumcheck.SumcheckProof;

/**
 * LogUp-GKR: the circuit's output, one step for each layer below it, and the columns at the end.
 */
public record GkrProof(
    int witness,
    List<Ext> numerators,
    List<Ext> denominators,
    List<Layer> layers,
    Point point,
    List<ChipValues> values) {
  /**
   * A layer's sumcheck, and the even (0) and odd (1) fractions below it at the sumcheck's point.
   */
  public record Layer(
      SumcheckProof sumcheck, Ext numerator0, Ext numerator1, Ext denominator0, Ext denominator1) {
    /** In the order of the transcript and the encoding. */
    public List<Ext> fractions() {
      return List.of(numerator0, numerator1, denominator0, denominator1);
    }
  }
}
