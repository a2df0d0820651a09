package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.stream.IntStream;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;

/**
 * A polynomial f(X) = even(X²) + X·odd(X²) on a coset: value t is at x·ω^t, where ω has the order
 * of their number. A fold of WHIR replaces f by even + α·odd.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Coset(Ext[] values, int xInverse) {
  private static final int HALF = BABY_BEAR.inversePowerOfTwo(1);

  private static final int[] INVERSE_ROOTS =
      IntStream.rangeClosed(0, BABY_BEAR.maxLogDomain())
          .map(log -> BABY_BEAR.inverse(BABY_BEAR.rootOfUnity(log)))
          .toArray();

  /** For x = ω^row in a codeword of 2^logHeight rows. */
  public static Coset at(Ext[] values, int row, int logHeight) {
    return new Coset(values, BABY_BEAR.power(INVERSE_ROOTS[logHeight], row));
  }

  /** even(x²). */
  public Ext even() {
    return even(0);
  }

  public Ext odd() {
    return odd(0, xInverse);
  }

  public Coset fold(Ext alpha) {
    Ext[] folded = new Ext[values.length / 2];
    int step = INVERSE_ROOTS[Bits.logCeiling(values.length)];
    for (int t = 0, inverse = xInverse; t < folded.length; t++) {
      folded[t] = even(t).plus(alpha.times(odd(t, inverse)));
      inverse = BABY_BEAR.multiply(inverse, step);
    }
    return new Coset(folded, BABY_BEAR.multiply(xInverse, xInverse));
  }

  private Ext even(int t) {
    return values[t].plus(values[t + values.length / 2]).times(HALF);
  }

  private Ext odd(int t, int inverse) {
    return values[t].minus(values[t + values.length / 2]).times(BABY_BEAR.multiply(HALF, inverse));
  }
}
