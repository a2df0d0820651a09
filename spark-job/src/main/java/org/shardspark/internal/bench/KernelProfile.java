package org.shardspark.internal.bench;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import org.shardspark.internal.backend.KernelListener;

/** Where a case's time on the device goes. */
public final class KernelProfile implements KernelListener {
  private final Map<String, LongSummaryStatistics> nanos = new HashMap<>();

  @Override
  public synchronized void ran(String kernel, Duration time) {
    nanos.computeIfAbsent(kernel, name -> new LongSummaryStatistics()).accept(time.toNanos());
  }

  /** A line for each kernel since the last call, the costliest first, and one for all. */
  public synchronized String drain(int runs) {
    if (nanos.isEmpty()) {
      return "";
    }
    LongSummaryStatistics all = new LongSummaryStatistics();
    nanos.values().forEach(all::combine);
    String lines =
        nanos.entrySet().stream()
            .sorted(Comparator.comparingLong(entry -> -entry.getValue().getSum()))
            .map(entry -> line(entry.getKey(), entry.getValue(), runs))
            .collect(Collectors.joining());
    nanos.clear();
    return lines + line("all kernels", all, runs);
  }

  public synchronized void clear() {
    nanos.clear();
  }

  private static String line(String kernel, LongSummaryStatistics times, int runs) {
    return String.format(
        Locale.ROOT,
        "    %-28s %8.2f ms in %4d launches of %.3f to %.3f ms%n",
        kernel,
        times.getSum() / 1e6 / runs,
        times.getCount() / runs,
        times.getMin() / 1e6,
        times.getMax() / 1e6);
  }
}
