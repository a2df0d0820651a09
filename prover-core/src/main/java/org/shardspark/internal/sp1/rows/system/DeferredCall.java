package org.shardspark.internal.sp1.rows.system;

import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;

import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.RecordLog;

/** The message by which a core shard leaves a call to a precompile shard. */
public final class DeferredCall {
  public static final String SENDING_CHIP = "SyscallCore";
  public static final String RECEIVING_CHIP = "SyscallPrecompile";
  static final int WORDS = 4;

  private DeferredCall() {}

  public static void record(RecordLog log, Call call) {
    log.put(call.clock(), call.precompile().id()).put(call.argument(0), call.argument(1));
  }

  static void describe(Row row) {
    Parts.clock(row.columns(), "clk", row.word(0));
    row.columns()
        .set("syscall_id", row.word(1))
        .set("arg1", addressLimbs(row.word(2)))
        .set("arg2", addressLimbs(row.word(3)))
        .set("is_real", 1);
  }
}
