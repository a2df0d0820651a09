package org.shardspark.internal.work;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.prover.Stage;

/** When the steps of one task began, counted from the job's start, and how long they took. */
public final class Timeline {
  private final double startMillis;
  private final long startNanos = System.nanoTime();
  private final Map<String, Double> instants = new LinkedHashMap<>();
  private final Map<String, Double> durations = new LinkedHashMap<>();

  /** The executor's clock is compared with the driver's once; the rest is monotonic. */
  public Timeline(Instant jobStart) {
    this.startMillis = millis(Duration.between(jobStart, Instant.now()));
    instants.put("start", rounded(startMillis));
  }

  <T> T step(String name, Supplier<T> work) {
    double start = now();
    T result = work.get();
    instants.put(name, rounded(start));
    durations.put(name, rounded(now() - start));
    return result;
  }

  public void addStages(Map<Stage, Duration> times) {
    times.forEach((stage, time) -> add(stage.label(), time));
  }

  public void add(String name, Duration time) {
    durations.put(name, rounded(millis(time)));
  }

  public Manifest.Shard finish(
      String proofDigest, long cells, String device, Manifest.Usage usage) {
    instants.put("end", rounded(now()));
    return new Manifest.Shard(proofDigest, cells, device, durations, instants, usage);
  }

  private double now() {
    return startMillis + (System.nanoTime() - startNanos) / 1e6;
  }

  private static double millis(Duration time) {
    return time.toNanos() / 1e6;
  }

  private static double rounded(double millis) {
    return Math.round(millis * 100) / 100.0;
  }
}
