package org.shardspark.internal.sp1.rows.system;

import static org.shardspark.internal.sp1.rows.gadget.Accesses.clockHigh;
import static org.shardspark.internal.sp1.rows.gadget.Accesses.clockLow;
import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;

/** How the chips of this package cut values and clocks. */
final class Parts {
  private Parts() {}

  /** A global message has eight elements, so it spreads the third limb's bytes over two others. */
  static void value(Columns columns, String name, Int value) {
    columns
        .set(name, limbs(value))
        .set(name + "_lower", value.bits(32, Byte.SIZE))
        .set(name + "_upper", value.bits(40, Byte.SIZE));
  }

  static void clock(Columns columns, String name, Int clock) {
    columns.set(name + "_high", clockHigh(clock)).set(name + "_low", clockLow(clock));
  }

  /** In parts that are small enough to be range-checked. */
  static void checkedClock(Columns columns, String name, Int clock) {
    columns
        .set(name + "_0_16", clock.bits(0, LIMB_BITS))
        .set(name + "_16_24", clock.bits(16, Byte.SIZE))
        .set(name + "_24_32", clock.bits(24, Byte.SIZE))
        .set(name + "_32_48", clock.bits(32, LIMB_BITS));
  }
}
