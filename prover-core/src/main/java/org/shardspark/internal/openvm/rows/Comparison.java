package org.shardspark.internal.openvm.rows;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.rows.Element;
import org.shardspark.internal.rows.Int;

/** The columns that show which of a step's two values is less: their highest byte that differs. */
final class Comparison {
  private Comparison() {}

  /** Returns whether the first is less. The names are those of the two values' columns. */
  static Int fill(Step step, Int isSigned, String firstName, String secondName) {
    // Flipping the sign bits orders signed values as unsigned ones, and keeps their differences.
    Int flip = isSigned.shiftLeft(Integer.SIZE - 1);
    Int x = step.first.xor(flip);
    Int y = step.second.xor(flip);
    List<Int> markers = new ArrayList<>();
    Int difference = x.constant(0);
    for (int low = 0; low < Integer.SIZE; low += Byte.SIZE) {
      Int fromHere = x.xor(y).shiftRight(low);
      Int isHighest = fromHere.isNonZero().and(fromHere.isBelow(1 << Byte.SIZE));
      markers.add(isHighest);
      difference =
          isHighest.select(x.bits(low, Byte.SIZE).minus(y.bits(low, Byte.SIZE)), difference);
    }
    step.columns
        .set(firstName + "_msb_f", highestByte(step.first, isSigned))
        .set(secondName + "_msb_f", highestByte(step.second, isSigned))
        .set("diff_marker", markers)
        .set("diff_val", difference.magnitude().bits(0, Byte.SIZE));
    return x.isBelow(y);
  }

  private static Element highestByte(Int word, Int isSigned) {
    Int highest = word.bits(Integer.SIZE - Byte.SIZE, Byte.SIZE);
    return highest.element().minus(highest.bit(Byte.SIZE - 1).and(isSigned).shiftLeft(Byte.SIZE));
  }
}
