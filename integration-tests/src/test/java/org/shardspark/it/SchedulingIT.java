package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.prove;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.trace.PackedTrace;

class SchedulingIT {
  @TempDir Path work;

  @Test
  void theLargestShardsStartFirst() throws IOException {
    List<PackedTrace> shards = TinyRun.shards(4);
    shards.set(0, TinyRun.withHeight(shards.get(0), 8));
    shards.set(2, TinyRun.withHeight(shards.get(2), 128));
    Path batch = TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, shards);

    Outcome outcome = prove(batch, work.resolve("proofs"), "--master=local[1]").expect(0);

    assertThat(outcome.err())
        .containsSubsequence("[1/4] shard 2", "[2/4] shard 1", "[3/4] shard 3", "[4/4] shard 0");
  }

  @Test
  void sparksMetricsAreTheManifestsTotals() throws IOException {
    Path proofs = work.resolve("proofs");
    String sink = "--conf=spark.metrics.conf.driver.sink.csv.";

    prove(
            TinyRun.write(work.resolve("batch"), 3),
            proofs,
            Fault.option(Fault.WrongOnce.class),
            "--conf=spark.metrics.namespace=job",
            sink + "class=org.apache.spark.metrics.sink.CsvSink",
            sink + "directory=" + work)
        .expect(0);

    List<Manifest.Shard> shards = Folders.manifest(proofs).shards();
    assertThat(metric("shardsProved")).isEqualTo(3);
    assertThat(metric("retries")).isOne();
    assertThat(metric("cells"))
        .isPositive()
        .isEqualTo(shards.stream().mapToLong(Manifest.Shard::cells).sum());
    assertThat(metric("micros.zerocheck"))
        .isPositive()
        .isEqualTo(
            shards.stream()
                .mapToLong(
                    shard -> Math.round(1000 * shard.millis().getOrDefault("zerocheck", 0.0)))
                .sum());
    assertThat(metric("peakHostBytes"))
        .isPositive()
        .isEqualTo(
            shards.stream().mapToLong(shard -> shard.usage().hostBytes()).max().orElseThrow());
  }

  private long metric(String name) throws IOException {
    List<String> rows = Files.readAllLines(work.resolve("job.driver.shardspark." + name + ".csv"));
    return Long.parseLong(rows.get(rows.size() - 1).split(",", -1)[1]);
  }
}
