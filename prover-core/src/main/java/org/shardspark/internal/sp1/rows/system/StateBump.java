package org.shardspark.internal.sp1.rows.system;

import static org.shardspark.internal.sp1.rows.gadget.Accesses.clockHigh;
import static org.shardspark.internal.sp1.rows.gadget.Accesses.clockLow;
import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;

import java.util.List;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.record.RecordLog;

/** The carry that an instruction left undone in the low part of the clock or of the pc. */
public final class StateBump {
  public static final String CHIP = "StateBump";
  static final int WORDS = 2;

  /** A clock or pc has so many bits, and the rest of its word is free. */
  private static final int WIDTH = 48;

  private StateBump() {}

  /** After an instruction at {@code clock} that took so many {@code clocks}. */
  public static void record(RecordLog log, long clock, int clocks, long nextPc, boolean pcCarries) {
    log.put(clock | (long) clocks << WIDTH, nextPc | (pcCarries ? 1L : 0L) << WIDTH);
  }

  static void describe(Row row) {
    Int clock = row.word(0).bits(0, WIDTH);
    Int clocks = row.word(0).shiftRight(WIDTH);
    Int nextPc = row.word(1).bits(0, WIDTH);
    Int carry = row.word(1).bit(WIDTH).shiftLeft(LIMB_BITS);
    List<Int> borrowed = addressLimbs(nextPc.minus(carry));
    Parts.checkedClock(row.columns(), "next_clk", clock.plus(clocks));
    row.columns()
        .set("clk_high", clockHigh(clock))
        .set("clk_low", clockLow(clock).plus(clocks))
        .set("is_clk", clockHigh(clock.plus(clocks)).minus(clockHigh(clock)))
        .set("next_pc", addressLimbs(nextPc))
        .set("pc", List.of(borrowed.get(0).plus(carry), borrowed.get(1), borrowed.get(2)))
        .set("is_real", 1);
  }
}
