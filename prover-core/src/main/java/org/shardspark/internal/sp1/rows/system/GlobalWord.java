package org.shardspark.internal.sp1.rows.system;

import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.gadget.Comparisons;
import org.shardspark.internal.sp1.rows.record.RecordLog;

/** A word's first or last value in a whole run. Addresses rise, so no word has two. */
public final class GlobalWord {
  public static final String FIRST_CHIP = "MemoryGlobalInit";
  public static final String LAST_CHIP = "MemoryGlobalFinalize";
  static final int WORDS = 4;

  private GlobalWord() {}

  public static void record(
      RecordLog log, long previousAddress, long address, long value, long clock) {
    log.put(previousAddress, address).put(value, clock);
  }

  /**
   * Only x0, the first word of all, has no address to exceed. The row after it is told so by {@code
   * prev_valid}.
   */
  static void describe(Row row) {
    Int previous = row.word(0);
    Int address = row.word(1);
    Columns columns = row.columns();
    Int limbSum = addressLimbs(previous).stream().reduce(row.constant(0), Int::plus);
    Int followsZero = Comparisons.isZero(columns.in("is_prev_addr_zero"), limbSum);
    Int isFirst = Comparisons.isZero(columns.in("is_index_zero"), row.number());
    Int compares = followsZero.and(isFirst).isZero();
    Comparisons.isBelow(columns.in("lt_cols"), previous, compares.select(address, 0));
    columns
        .set("index", row.number())
        .set("prev_addr", addressLimbs(previous))
        .set("addr", addressLimbs(address))
        .set("is_comp", compares)
        .set("prev_valid", isFirst.or(followsZero.isZero()))
        .set("is_real", 1);
    Parts.value(columns, "value", row.word(2));
    Parts.clock(columns, "clk", row.word(3));
  }
}
