package org.shardspark.internal.driver;

import com.codahale.metrics.MetricRegistry;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.shardspark.internal.exchange.Link;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.shard.ProveShard;

/** The totals of an application's jobs, as the source "shardspark" of the driver's metrics. */
final class Metrics implements org.apache.spark.metrics.source.Source {
  private static final String NAME = "shardspark";

  private final MetricRegistry registry = new MetricRegistry();
  private final LongAccumulator peakDeviceBytes = new LongAccumulator(Math::max, 0);
  private final LongAccumulator peakHostBytes = new LongAccumulator(Math::max, 0);

  /** Sinks that list the metrics once must find them all from the start. */
  private Metrics() {
    List.of("shardsProved", "shardsKept", "cells", "retries").forEach(registry::counter);
    Stream.concat(ProveShard.STEPS.stream(), Stream.of(Stage.values()).map(Stage::label))
        .forEach(step -> registry.counter("micros." + step));
    registry.counter("micros." + Link.STEP);
    registry.registerGauge("peakDeviceBytes", peakDeviceBytes::get);
    registry.registerGauge("peakHostBytes", peakHostBytes::get);
  }

  static synchronized Metrics of(SparkEnv spark) {
    var sources = spark.metricsSystem().getSourcesByName(NAME);
    if (sources.nonEmpty() && sources.head() instanceof Metrics registered) {
      return registered;
    }
    Metrics metrics = new Metrics();
    spark.metricsSystem().registerSource(metrics);
    return metrics;
  }

  void add(Manifest.Shard shard, boolean kept) {
    if (kept) {
      registry.counter("shardsKept").inc();
      return;
    }
    registry.counter("shardsProved").inc();
    registry.counter("cells").inc(shard.cells());
    registry.counter("retries").inc(shard.usage().retries());
    shard
        .millis()
        .forEach(
            (step, millis) -> registry.counter("micros." + step).inc(Math.round(millis * 1000)));
    peakDeviceBytes.accumulate(shard.usage().deviceBytes());
    peakHostBytes.accumulate(shard.usage().hostBytes());
  }

  @Override
  public String sourceName() {
    return NAME;
  }

  @Override
  public MetricRegistry metricRegistry() {
    return registry;
  }
}
