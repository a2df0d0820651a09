package org.shardspark.internal.bench;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.shardspark.internal.grumpkin.Engine;

/** Measures Grumpkin's cases on one engine, beside the best figure that was recorded of a peer. */
public final class CurveBenchmark {
  /** Enough for a card's clock to rise. These cases run little Java. */
  private static final Duration WARM_UP = Duration.ofMillis(500);

  private static final String ICICLE = "ICICLE 2.8, recorded on an H200 and not in this run";
  private static final String SPPARK =
      "sppark 0.1.15 on BN254, recorded on an H200 and not in this run";

  private static final Map<String, Measurement> RECORDED =
      Map.ofEntries(
          Map.entry("msm-16", Measurement.of(SPPARK, 4.8)),
          Map.entry("msm-20", Measurement.of(ICICLE, 10.4)),
          Map.entry("msm-22", Measurement.of(ICICLE, 25.6)),
          Map.entry("msm-24", Measurement.of(SPPARK, 80.0)),
          Map.entry("msm-16-precomputed", Measurement.of(ICICLE, 6.4)),
          Map.entry("msm-20-precomputed", Measurement.of(ICICLE, 7.5)),
          Map.entry("msm-22-precomputed", Measurement.of(ICICLE, 21.5)),
          Map.entry("msm-24-precomputed", Measurement.of(ICICLE, 74.9)),
          Map.entry("poseidon-2", Measurement.of(ICICLE, 10.3)),
          Map.entry("poseidon-8", Measurement.of(ICICLE, 34.1)),
          Map.entry("tree-2", Measurement.of(ICICLE, 24.3)),
          Map.entry("tree-8", Measurement.of(ICICLE, 12.8)),
          Map.entry("multiply-24", Measurement.of(ICICLE, 0.48)));

  private final Engine engine;
  private final boolean onGpu;
  private final Repetition repetition;

  /** {@code afterWarmUp} runs just before each case's timed runs. */
  public CurveBenchmark(Engine engine, boolean onGpu, int runs, Runnable afterWarmUp) {
    this.engine = engine;
    this.onGpu = onGpu;
    this.repetition = new Repetition(runs, WARM_UP, afterWarmUp);
  }

  public Row measure(CurveCase each) {
    try (Rig rig = new Rig(each.name, engine, repetition)) {
      CurveCase.Result result = each.measure.apply(rig);
      Optional<Measurement> peer = Optional.ofNullable(onGpu ? RECORDED.get(each.name) : null);
      StringJoiner note = new StringJoiner("; ").add(result.note());
      peer.ifPresent(recorded -> note.add("the peer is " + recorded.prover()));
      Measurement ours = Measurement.of(Benchmark.OURS, result.millis());
      return new Row(each.name, engine.describe(), each.size, ours, peer, note.toString());
    }
  }
}
