package org.shardspark.internal.sp1.replay;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.Precompile;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.DeferredCall;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/** What a stretch's system calls do beyond their instruction's row. The oracle has the results. */
final class SystemCalls {
  private static final int A0 = 10;

  /** The instruction itself accesses a0 and a1. */
  private static final int INSTRUCTION_ARGUMENTS = 2;

  private final Registers registers;
  private final Oracle oracle;
  private final LocalWords localWords;
  private final RecordLog deferred;
  private final List<Call> retained = new ArrayList<>();

  SystemCalls(Registers registers, Oracle oracle, LocalWords localWords, ShardRecords records) {
    this.registers = registers;
    this.oracle = oracle;
    this.localWords = localWords;
    this.deferred = records.log(DeferredCall.SENDING_CHIP);
  }

  /** Returns what the call leaves in t0. A stretch lacks the cycles of unconstrained blocks. */
  long run(long code, long clock) {
    if (code == SystemCall.ENTER_UNCONSTRAINED.id()) {
      return 0;
    }
    if (code == SystemCall.HINT_LEN.id()) {
      oracle.advance();
      return oracle.value();
    }
    Precompile.of(code).ifPresent(precompile -> add(read(precompile, clock)));
    return code;
  }

  List<Call> retained() {
    return retained;
  }

  private Call read(Precompile precompile, long clock) {
    long[] arguments = new long[precompile.arguments()];
    long[] earlierClocks = new long[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = registers.value(A0 + i);
      if (i >= INSTRUCTION_ARGUMENTS) {
        earlierClocks[i] = registers.touch(A0 + i, clock);
      }
    }
    return new Call(
        precompile, clock, arguments, earlierClocks, oracle.take(precompile.footprint().entries()));
  }

  private void add(Call call) {
    if (call.precompile().isDeferred()) {
      DeferredCall.record(deferred, call);
    } else {
      localWords.access(call);
      retained.add(call);
    }
  }
}
