package org.shardspark.internal.gpu.lookup;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.field.Ext;

/**
 * A summand's weighted sum over all squares, as a polynomial of degree 2 in each of X and Y. It is
 * kept as its values where each of them is 0, 1 or ∞, which stands for the leading coefficient.
 */
record SquareSums(List<Parabola> byY) {
  /** Four for each lane of a square, as {@code logup_gkr.cu} has them. */
  @Mirrors("logup_gkr::Rounds::SUMS")
  static final int SLOTS = 16;

  record Parabola(Ext atZero, Ext atOne, Ext leading) {
    Ext at(Ext x) {
      return x.interpolate(atZero, atOne.minus(leading.times(x.complement())));
    }

    Ext atTwo() {
      return atZero.reflect(atOne).plus(leading).plus(leading);
    }
  }

  static SquareSums of(Ext[] slots) {
    Ext[] x = Arrays.copyOfRange(slots, 4, 8);
    Ext[] y = Arrays.copyOfRange(slots, 8, 12);
    return new SquareSums(
        List.of(
            new Parabola(slots[0], slots[1], x[0].plus(x[1])),
            new Parabola(slots[2], slots[3], x[2].plus(x[3])),
            new Parabola(y[0].plus(y[2]), y[1].plus(y[3]), slots[12].plus(slots[13]))));
  }

  /** At X = 0 and 2, where Y weighs eq(z, Y). */
  Ext[] overY(Ext z) {
    Parabola low = byY.get(0);
    Parabola high = byY.get(1);
    return new Ext[] {
      z.interpolate(low.atZero(), high.atZero()), z.interpolate(low.atTwo(), high.atTwo())
    };
  }

  /** At Y = 0 and 2. */
  Ext[] withX(Ext x) {
    Parabola inY = new Parabola(byY.get(0).at(x), byY.get(1).at(x), byY.get(2).at(x));
    return new Ext[] {inY.atZero(), inY.atTwo()};
  }
}
