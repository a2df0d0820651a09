package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;

import java.util.Arrays;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.Footprint;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.LocalWord;

/**
 * A shard's runs of accesses to a word of memory, each of which is a row of MemoryLocal. An access
 * continues its word's latest run if its earlier clock is that run's last. Otherwise another shard
 * had the word in between.
 */
final class LocalWords {
  private static final int ADDRESS = 0;
  private static final int FIRST_CLOCK = 1;
  private static final int FIRST_VALUE = 2;
  private static final int LAST_CLOCK = 3;
  private static final int LAST_VALUE = 4;
  private static final int RUN_WORDS = 5;

  private static final int FREE = -1;
  private static final long GOLDEN_RATIO = 0x9e37_79b9_7f4a_7c15L;

  /** Neighbouring words are accessed together, so they get slots in one line of the cache. */
  private static final int LOG_NEIGHBOURS = 3;

  private final long[] runs;

  /** A hash table by address, at most half full, of where each word's latest run starts. */
  private final int[] latest;

  private final int hashShift;
  private int end;
  private int firstOpen;

  LocalWords(int maxRuns) {
    int logSlots = Bits.logCeiling(maxRuns + 1) + 1;
    this.runs = new long[RUN_WORDS * maxRuns];
    this.latest = new int[1 << logSlots];
    this.hashShift = Long.SIZE - logSlots;
    Arrays.fill(latest, FREE);
  }

  void access(long address, long earlierClock, long earlierValue, long clock, long value) {
    int slot = slotOf(address);
    int run = latest[slot];
    if (run < firstOpen || runs[run + LAST_CLOCK] != earlierClock) {
      run = open(address, earlierClock, earlierValue, clock);
      latest[slot] = run;
    }
    runs[run + LAST_CLOCK] = clock;
    runs[run + LAST_VALUE] = value;
  }

  void access(Call call) {
    for (Footprint.Access access : call.precompile().footprint().accesses()) {
      int entry = access.entry();
      access(
          call.argument(access.argument()) + (long) Long.BYTES * access.word(),
          call.entryClock(entry),
          call.entryValue(entry),
          call.clock() + access.delay(),
          call.entryValue(access.writes() ? entry + 1 : entry));
    }
  }

  /** No later access continues a run that has begun. */
  void closeAll() {
    firstOpen = end;
  }

  /** By address, and a word's runs by time. */
  void finish(RecordLog log) {
    long[] addresses = new long[end / RUN_WORDS];
    Arrays.setAll(addresses, i -> runs[RUN_WORDS * i + ADDRESS]);
    for (int i : RadixSort.order(addresses)) {
      at(RUN_WORDS * i).record(log);
    }
  }

  private LocalWord at(int run) {
    return new LocalWord(
        runs[run + ADDRESS],
        runs[run + FIRST_CLOCK],
        runs[run + FIRST_VALUE],
        runs[run + LAST_CLOCK],
        runs[run + LAST_VALUE]);
  }

  private int slotOf(long address) {
    long word = address / Long.BYTES;
    long group = ((word >>> LOG_NEIGHBOURS) * GOLDEN_RATIO) >>> hashShift;
    int slot = (int) (group + (word & ((1 << LOG_NEIGHBOURS) - 1))) & (latest.length - 1);
    while (latest[slot] != FREE && runs[latest[slot] + ADDRESS] != address) {
      slot = (slot + 1) & (latest.length - 1);
    }
    return slot;
  }

  private int open(long address, long earlierClock, long earlierValue, long clock) {
    require(end < runs.length, "it gives MemoryLocal more rows than it lists");
    require(earlierClock >= 0 && earlierClock < clock, "a word's clock goes back in it");
    int run = end;
    end += RUN_WORDS;
    runs[run + ADDRESS] = address;
    runs[run + FIRST_CLOCK] = earlierClock;
    runs[run + FIRST_VALUE] = earlierValue;
    return run;
  }
}
