package org.shardspark.internal.sp1.rows.gadget;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMBS;
import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Element;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Value;

/** Columns that prove a comparison's outcome. Each method returns that outcome, as 0 or 1. */
public final class Comparisons {
  private Comparisons() {}

  /** result = 1 − value · inverse. */
  public static Int isZero(Columns columns, Value value) {
    Element element = value.element();
    columns.set("inverse", element.inverse()).set("result", element.isZero());
    return element.isZero();
  }

  public static Int isZeroWord(Columns columns, Int word) {
    return areZero(columns, limbs(word));
  }

  /** Limbs are subtracted in the field, with no borrow. */
  public static Int isEqualWord(Columns columns, Int left, Int right) {
    List<Element> differences =
        IntStream.range(0, LIMBS)
            .mapToObj(i -> limbs(left).get(i).element().minus(limbs(right).get(i)))
            .toList();
    return areZero(columns.in("is_diff_zero"), differences);
  }

  /**
   * Flags the highest limb in which two unsigned words differ, and compares those limbs. Equal
   * words leave every column 0.
   */
  public static Int isBelow(Columns columns, Int left, Int right) {
    Int difference = left.xor(right);
    Int leftLimb = left.constant(0);
    Int rightLimb = left.constant(0);
    List<Int> flags = new ArrayList<>();
    for (int i = 0; i < LIMBS; i++) {
      Int above = difference.shiftRight((long) i * LIMB_BITS);
      Int flag = above.isNonZero().and(above.isBelow(1 << LIMB_BITS));
      leftLimb = flag.select(limbs(left).get(i), leftLimb);
      rightLimb = flag.select(limbs(right).get(i), rightLimb);
      flags.add(flag);
    }
    Int below = leftLimb.isBelow(rightLimb);
    columns.in("u16_compare_operation").set("bit", below);
    columns
        .set("u16_flags", flags)
        .set("not_eq_inv", leftLimb.element().minus(rightLimb).inverse())
        .set("comparison_limbs", List.of(leftLimb, rightLimb));
    return below;
  }

  /** Where {@code signed} is 1, both top bits are flipped, which makes the order unsigned. */
  public static Int isLess(Columns columns, Int left, Int right, Int signed) {
    Int flip = signed.shiftLeft(Long.SIZE - 1);
    Int less = isBelow(columns.in("result"), left.xor(flip), right.xor(flip));
    columns.in("b_msb").set("msb", signed.and(left.sign()));
    columns.in("c_msb").set("msb", signed.and(right.sign()));
    return less;
  }

  private static Int areZero(Columns columns, List<? extends Value> limbs) {
    List<Int> zero = new ArrayList<>();
    for (int i = 0; i < LIMBS; i++) {
      zero.add(isZero(columns.in("is_zero_limb", i), limbs.get(i)));
    }
    Int firstHalf = zero.get(0).and(zero.get(1));
    Int secondHalf = zero.get(2).and(zero.get(3));
    columns
        .set("is_zero_first_half", firstHalf)
        .set("is_zero_second_half", secondHalf)
        .set("result", firstHalf.and(secondHalf));
    return firstHalf.and(secondHalf);
  }
}
