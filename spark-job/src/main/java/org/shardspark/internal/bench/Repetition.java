package org.shardspark.internal.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs something until the JIT compiler has seen it, and then as often as it is to be timed. */
record Repetition(int runs, Duration warmUp, Runnable afterWarmUp) {
  <T> List<T> of(Supplier<T> run) {
    long start = System.nanoTime();
    do {
      T unused = run.get();
    } while (System.nanoTime() - start < warmUp.toNanos());
    afterWarmUp.run();
    return Stream.generate(run).limit(runs).toList();
  }

  double medianMillis(Runnable work) {
    List<Duration> times =
        of(
            () -> {
              long start = System.nanoTime();
              work.run();
              return Duration.ofNanos(System.nanoTime() - start);
            });
    return Measurement.median(times, Measurement::millis);
  }
}
