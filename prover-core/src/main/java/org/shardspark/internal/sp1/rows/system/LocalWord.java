package org.shardspark.internal.sp1.rows.system;

import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.record.RecordLog;

/** A word or register as a shard takes it over and as it hands it on. */
public record LocalWord(
    long address, long firstClock, long firstValue, long lastClock, long lastValue) {
  public static final String CHIP = "MemoryLocal";
  static final int WORDS = 5;

  public void record(RecordLog log) {
    log.put(address).put(firstClock, firstValue).put(lastClock, lastValue);
  }

  static void describe(Row row) {
    Columns columns = row.columns().in("memory_local_entries", 0);
    columns.set("addr", addressLimbs(row.word(0))).set("is_real", 1);
    Parts.clock(columns, "initial_clk", row.word(1));
    Parts.value(columns, "initial_value", row.word(2));
    Parts.clock(columns, "final_clk", row.word(3));
    Parts.value(columns, "final_value", row.word(4));
  }
}
