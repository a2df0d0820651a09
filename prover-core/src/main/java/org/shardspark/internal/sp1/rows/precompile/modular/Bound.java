package org.shardspark.internal.sp1.rows.precompile.modular;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;

/** The columns that show one large number to be below another. */
final class Bound {
  private Bound() {}

  /**
   * They flag the highest byte in which the two differ, and hold that byte of each. Where the bound
   * does not apply, they are zero.
   */
  static void fill(Columns columns, List<Int> number, List<Int> bound, Int applies) {
    Int position = applies.constant(0);
    Int lower = number.get(0);
    Int higher = bound.get(0);
    for (int word = 1; word < number.size(); word++) {
      Int same = number.get(word).isEqual(bound.get(word));
      position = same.select(position, (long) Long.BYTES * word);
      lower = same.select(lower, number.get(word));
      higher = same.select(higher, bound.get(word));
    }
    for (int bytes = Long.BYTES / 2; bytes > 0; bytes /= 2) {
      Int lowerTop = lower.shiftRight((long) Byte.SIZE * bytes);
      Int higherTop = higher.shiftRight((long) Byte.SIZE * bytes);
      Int same = lowerTop.isEqual(higherTop);
      position = same.select(position, position.plus(bytes));
      lower = same.select(lower, lowerTop);
      higher = same.select(higher, higherTop);
    }
    Int flagged = applies.select(position, -1);
    columns
        .set(
            "byte_flags",
            IntStream.range(0, Long.BYTES * number.size()).mapToObj(flagged::isEqual).toList())
        .set("lhs_comparison_byte", applies.select(lower.bits(0, Byte.SIZE), 0))
        .set("rhs_comparison_byte", applies.select(higher.bits(0, Byte.SIZE), 0));
  }
}
