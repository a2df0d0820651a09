package org.shardspark.internal.sp1.rows.gadget;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.lowBytes;
import static org.shardspark.internal.sp1.rows.record.InstructionRecord.LOW_CLOCK_BITS;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;

/**
 * The columns of a read or write: what was there before, when it was last touched, and the
 * difference, later − earlier − 1, whose range check shows that time has passed.
 */
public final class Accesses {
  private static final int HIGH_CLOCK_BITS = 24;

  private Accesses() {}

  public static Int clockLow(Int clock) {
    return clock.bits(0, LOW_CLOCK_BITS);
  }

  public static Int clockHigh(Int clock) {
    return clock.bits(LOW_CLOCK_BITS, HIGH_CLOCK_BITS);
  }

  /** Compares the clocks' high parts, or their low parts if those are equal. */
  public static void memory(Columns columns, Int earlierValue, Int earlierClock, Int clock) {
    Int highDifference = clockHigh(clock).minus(clockHigh(earlierClock));
    Int difference = highDifference.isZero().select(clock.minus(earlierClock), highDifference);
    columns.set("prev_value", limbs(earlierValue));
    columns
        .in("access_timestamp")
        .set("prev_high", clockHigh(earlierClock))
        .set("prev_low", clockLow(earlierClock))
        .set("compare_low", highDifference.isZero())
        .set("diff_low_limb", difference.minus(1).bits(0, LIMB_BITS))
        .set("diff_high_limb", difference.minus(1).bits(LIMB_BITS, Byte.SIZE));
  }

  /** For a chip that computes on the word's bytes. */
  public static void memoryWithBytes(
      Columns columns, Int earlierValue, Int earlierClock, Int clock) {
    memory(columns.in("memory_access"), earlierValue, earlierClock, clock);
    columns.in("prev_value_u8").set("low_bytes", lowBytes(earlierValue));
  }

  /** Compares only low parts, since MemoryBump brings a register's high part up to date. */
  static void register(Columns columns, Int earlierValue, Int earlierLow, Int clock) {
    columns.set("prev_value", limbs(earlierValue));
    columns
        .in("access_timestamp")
        .set("prev_low", earlierLow)
        .set("diff_low_limb", clock.minus(earlierLow).minus(1).bits(0, LIMB_BITS));
  }
}
