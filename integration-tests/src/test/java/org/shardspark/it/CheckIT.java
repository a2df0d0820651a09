package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.shardspark;
import static org.shardspark.it.Running.patiently;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.InvalidTraceException;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.request.BatchRequest;
import org.shardspark.internal.request.CheckRequest;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.trace.PackedTrace;

class CheckIT {
  @TempDir Path work;

  @Test
  void theCommandJoinsTheShardsReportsAndTheRulesAcrossThem() throws IOException {
    List<PackedTrace> shards = TinyRun.shards(4).subList(0, 3);
    shards.set(0, TinyRun.withWrongSquare(shards.get(0), 9));
    shards.set(2, TinyRun.withWrongSquare(shards.get(2), 37));
    Path batch = TinyRun.write(work, Machine.Chain.SP1_RISCV, shards);

    Outcome outcome =
        shardspark("check", batch, "--json", "--device=cpu", "--master=local[2]")
            .expect(1, "shard 1 is valid", "shardspark: Shard 0: Constraint 0 fails on row 9");

    JsonNode report = new ObjectMapper().readTree(outcome.out());
    assertThat(report.get("valid").asText()).isEqualTo("false");
    assertThat(report.get("invalidShards")).hasToString("[0,2]");
    assertThat(report.at("/constraints/1/row").asInt()).isEqualTo(37);
    assertThat(report.at("/constraintCounts/0/rows").asInt()).isEqualTo(2);
    assertThat(report.at("/busCounts/0/tuples").asInt()).isEqualTo(4);
    assertThat(report.at("/brokenRules/0").asText()).startsWith("The run ends at shard 2");
  }

  @Test
  void aFailedProofHasTheReportOfACheckInTheCallersContext() throws IOException {
    List<PackedTrace> shards = TinyRun.shards(2);
    shards.set(1, TinyRun.withWrongSquare(shards.get(1), 5));
    HadoopFolder batch =
        folder(TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, shards));
    SparkConf conf =
        new SparkConf()
            .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .set("spark.kryo.registrationRequired", "true");
    Settings settings = SparkSettings.of(conf);

    try (JavaSparkContext spark = new JavaSparkContext("local[2]", "caller", conf)) {
      CheckReport checked =
          new CheckRequest(batch, settings).run(new SparkScheduler(spark), line -> {});
      BatchRequest proving =
          new BatchRequest(batch, folder(work.resolve("proofs")), Goal.CORE, settings);

      assertThat(checked.tuples()).hasSize(2);
      assertThatThrownBy(() -> proving.run(new SparkScheduler(spark), line -> {}))
          .isInstanceOfSatisfying(
              InvalidTraceException.class,
              invalid -> {
                assertThat(invalid).hasMessage(invalid.report().text());
                assertThat(invalid.report())
                    .usingRecursiveComparison()
                    .ignoringFields("shards")
                    .isEqualTo(checked);
              });
    }
  }

  @Test
  void cancellingItsJobGroupStopsACheckAndFreesTheDevice(@TempDir Path cues) throws IOException {
    Trap trap = new Trap(cues);
    SparkConf conf = FaultPlugin.addTo(trap.stallingConf(), Stalling.class);
    CheckRequest job = new CheckRequest(folder(TinyRun.write(work, 2)), SparkSettings.of(conf));

    try (JavaSparkContext spark = new JavaSparkContext("local[1]", "cancelled", conf)) {
      CompletableFuture<CheckReport> stalled =
          trap.catchJob(
              () -> {
                spark.setJobGroup("cell", "a notebook's cell");
                try {
                  return job.run(new SparkScheduler(spark), line -> {});
                } finally {
                  spark.clearJobGroup();
                }
              });

      spark.cancelJobGroup("cell");

      patiently().until(stalled::isDone);
      assertThatThrownBy(stalled::join).cause().hasMessageContaining("cancel");
      trap.release();
      assertThat(job.run(new SparkScheduler(spark), line -> {}).valid()).isTrue();
    }
  }

  /** Enters the job's {@link Trap} once a check has its workspace. */
  public static final class Stalling implements UnaryOperator<Backend> {
    @Override
    public Backend apply(Backend backend) {
      return Fault.intercept(
          Backend.class,
          backend,
          "open",
          opened -> Fault.intercept(Workspace.class, (Workspace) opened, "scans", Stalling::stall));
    }

    private static Object stall(Object scans) {
      new Trap(Path.of(SparkEnv.get().conf().get("spark.hadoop." + Trap.FOLDER))).enter();
      return scans;
    }
  }

  private static HadoopFolder folder(Path path) {
    return HadoopFolder.at(path.toString(), new Configuration());
  }
}
