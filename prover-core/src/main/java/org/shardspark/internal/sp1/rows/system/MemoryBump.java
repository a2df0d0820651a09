package org.shardspark.internal.sp1.rows.system;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.gadget.Accesses;
import org.shardspark.internal.sp1.rows.record.RecordLog;

/** A read of a register that only moves its clock on, which an instruction does by little. */
public final class MemoryBump {
  public static final String CHIP = "MemoryBump";
  static final int WORDS = 4;

  private MemoryBump() {}

  public static void record(
      RecordLog log, int register, long value, long earlierClock, long clock) {
    log.put(register, value).put(earlierClock, clock);
  }

  static void describe(Row row) {
    Int clock = row.word(3);
    Columns columns = row.columns().set("addr", row.word(0)).set("is_real", 1);
    Accesses.memory(columns.in("access"), row.word(1), row.word(2), clock);
    Parts.checkedClock(columns, "clk", clock);
  }
}
