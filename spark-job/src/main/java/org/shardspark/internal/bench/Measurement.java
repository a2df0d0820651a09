package org.shardspark.internal.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.shardspark.internal.prover.Stage;

/**
 * The medians of one case, in milliseconds.
 *
 * @param millis for a shard, from columns on the device to the proof
 * @param uploadMillis from a shard's trace in host memory to columns on the device
 * @param stages the parts of {@code millis}, in order
 * @param peakBytes what the driver reports as taken on the card, or 0 on the CPU
 */
public record Measurement(
    String prover, double millis, double uploadMillis, Map<String, Double> stages, long peakBytes) {
  static Measurement of(String prover, double millis) {
    return new Measurement(prover, millis, 0, Map.of(), 0);
  }

  static <T> double median(List<T> runs, ToDoubleFunction<T> millis) {
    double[] sorted = runs.stream().mapToDouble(millis).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  static double millis(Duration time) {
    return time.toNanos() / 1e6;
  }

  Measurement stage(Stage stage) {
    return of(prover, Objects.requireNonNull(stages.get(stage.label())));
  }
}
