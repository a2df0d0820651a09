package org.shardspark.internal.cpu.derive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.cpu.CpuBackend;

class CountingTest {
  private static final int THREADS = 64;
  private static final int COUNTERS = 1 << 20;

  @Test
  void manyThreadsTakeNoMoreMemoryThanIsEstimated() {
    Span all = new Span(0, COUNTERS);
    Quadratic zero = Quadratic.of(0);
    int rows = THREADS * Strip.MAX_ROWS;
    Tally tally = new Tally(0, Quadratic.of(1), zero, zero, Quadratic.of(7));
    try (Backend backend = new CpuBackend(THREADS);
        Workspace workspace = backend.open(KOALA_BEAR, Footprint.of(16L * COUNTERS))) {
      Matrix stacked = workspace.rows().upload(new int[COUNTERS], 0);
      Derivations derivations = workspace.rows().derivations();
      long before = allocatedBytes();

      derivations.count(
          stacked,
          List.of(new CounterTable(all, List.of(all))),
          List.of(new Sender<>(0, rows, List.of(tally))));

      // All else that it allocates is less than one more copy.
      assertThat((allocatedBytes() - before) / Integer.BYTES)
          .isLessThan(Derivations.cellsForCounting(COUNTERS, COUNTERS) + COUNTERS);
      assertThat(workspace.rows().download(stacked)[7]).isEqualTo(rows);
    }
  }

  private static long allocatedBytes() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }
}
