package org.shardspark.internal.openvm.proof;

import java.util.List;
import org.shardspark.internal.field.Ext;

/** LogUp-GKR, from the root of the tree of fractions down. */
public record GkrProof(int witness, Ext rootDenominator, List<Layer> layers) {
  /**
   * Layer j has j rounds, each with its polynomial at 1, 2 and 3, and then the two fractions below
   * their point.
   */
  public record Layer(
      List<List<Ext>> rounds,
      Ext evenNumerator,
      Ext oddNumerator,
      Ext evenDenominator,
      Ext oddDenominator) {
    /** That of the two fractions' sum. */
    public Ext numerator() {
      return evenNumerator.times(oddDenominator).plus(oddNumerator.times(evenDenominator));
    }

    public Ext denominator() {
      return evenDenominator.times(oddDenominator);
    }
  }
}
