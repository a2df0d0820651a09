package org.shardspark.internal.sp1.checkpoint;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.LongBuffer;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/**
 * The instructions of a core shard. They need no memory, since the {@code oracle} has the earlier
 * clock and value of each word that they access, in the order of execution.
 */
public record Stretch(
    long startPc,
    long startClock,
    long endPc,
    long endClock,
    LongBuffer registers,
    LongBuffer oracle) {
  public static final int REGISTERS = 32;
  public static final int ENTRY_WORDS = 2;
  public static final int CYCLE_CLOCKS = 8;
  public static final int CALL_CLOCKS = CYCLE_CLOCKS + 256;

  static Stretch read(WordReader in) {
    Stretch stretch =
        new Stretch(
            in.address(),
            in.clock(),
            in.address(),
            in.clock(),
            in.take(REGISTERS, 1),
            in.take(in.remaining() / ENTRY_WORDS, ENTRY_WORDS));
    in.finish();
    require(stretch.startClock < stretch.endClock, "it ends before its first cycle");
    return stretch;
  }

  long cycles(long systemCalls) {
    return systemCalls + (endClock - startClock - systemCalls * CALL_CLOCKS) / CYCLE_CLOCKS;
  }

  public boolean halts() {
    return endPc == SystemCall.HALT_PC;
  }
}
