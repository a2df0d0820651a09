package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.sp1.rows.record.InstructionRecord.LOW_CLOCK_BITS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.shardspark.internal.sp1.checkpoint.Stretch;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.LocalWord;
import org.shardspark.internal.sp1.rows.system.MemoryBump;

/** The registers during a stretch, each with the clock of its last access. */
final class Registers {
  private static final long LOW_CLOCK = (1L << LOW_CLOCK_BITS) - 1;

  private final Stretch stretch;
  private final long[] values = new long[Stretch.REGISTERS];
  private final long[] clocks = new long[Stretch.REGISTERS];
  private final List<Crossing> crossings = new ArrayList<>();

  /** An access whose clock differs from the one before in more than its low bits. */
  private record Crossing(int register, long value, long earlierClock, long clock) {
    /** By instruction, and then a, b and c, which is the reverse of their clocks' order. */
    long rank() {
      return clock ^ 7;
    }
  }

  Registers(Stretch stretch) {
    this.stretch = stretch;
    stretch.registers().get(0, values);
    Arrays.fill(clocks, stretch.startClock() - 1);
  }

  long value(int register) {
    return values[register];
  }

  void set(int register, long value) {
    values[register] = value;
    values[0] = 0;
  }

  /** An instruction's access, before it sets the register. Returns the record's earlier clock. */
  long access(int register, long clock) {
    long earlier = touch(register, clock);
    return (earlier ^ clock) <= LOW_CLOCK ? earlier & LOW_CLOCK : cross(register, earlier, clock);
  }

  /** Returns the whole earlier clock, so it needs no row of MemoryBump. */
  long touch(int register, long clock) {
    long earlier = clocks[register];
    clocks[register] = clock;
    return earlier;
  }

  /** Unless it halts, a shard hands every register on at the clock before the next one's first. */
  void finish(RecordLog bumps, RecordLog localWords) {
    crossings.sort(Comparator.comparingLong(Crossing::rank));
    for (Crossing at : crossings) {
      MemoryBump.record(bumps, at.register, at.value, at.earlierClock, at.clock & ~LOW_CLOCK);
    }
    long before = stretch.startClock() - 1;
    long after = stretch.endClock() - 1;
    for (int register = 0; register < Stretch.REGISTERS; register++) {
      if (!stretch.halts()) {
        MemoryBump.record(bumps, register, values[register], touch(register, after), after);
      }
      if (clocks[register] != before) {
        long first = stretch.registers().get(register);
        new LocalWord(register, before, first, clocks[register], values[register])
            .record(localWords);
      }
    }
  }

  private long cross(int register, long earlierClock, long clock) {
    crossings.add(new Crossing(register, values[register], earlierClock, clock));
    return 0;
  }
}
