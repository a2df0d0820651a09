package org.shardspark.internal.shard;

import java.util.List;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.trace.WitnessSource;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** Checks one shard of a batch, and writes nothing. */
public record CheckShard(StoredShard source) implements Work<CheckShard.Verdict> {
  /** {@code choice} says which executor chose which device, and why. */
  public record Verdict(CheckReport report, List<Integer> publicValues, String choice) {}

  @Override
  public String name() {
    return "Shard " + source.shard();
  }

  @Override
  public Class<Verdict> resultType() {
    return Verdict.class;
  }

  @Override
  public Verdict run(Worker worker) {
    try (DeviceAccess device =
        new DeviceAccess(ShardName.numbered(source.shard()), source, worker)) {
      CheckReport report = device.check();
      WitnessSource trace = source.stored(worker, device.setup()).orElseThrow();
      return new Verdict(
          report, worker.steps().untimed("read", trace::publicValues), device.choice("checks"));
    }
  }
}
