package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.prove;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.Shardspark;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.gpu.Gpus;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.testing.BatchWriter;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;

/** {@code --split} on executors in their own JVMs, which prove on the card if there is one. */
class SplitIT {
  private static final String PATIENCE = "spark.scheduler.maxRegisteredResourcesWaitingTime";

  @TempDir Path work;

  /** The chips have no rows, one, two, and odd numbers of them. Splits of 2 and 4 share a wave. */
  @Test
  void splitsOfEverySizeGiveTheUnsplitBytesOverEncryptedRpc() throws IOException {
    TestShard awkward = TestMachines.awkward(8);
    Path batch = work.resolve("batch");
    BatchWriter.write(
        batch,
        awkward.machine(),
        awkward.key(),
        awkward.preprocessed(),
        Collections.nCopies(3, awkward.main()));
    String unsplit = Sha256.of(ShardProofs.CODEC.encode(awkward.proveOnCpu()));
    SparkConf conf =
        executors(8)
            .set("spark.authenticate", "true")
            .set("spark.authenticate.secret", "a secret of this test")
            .set("spark.network.crypto.enabled", "true");

    try (JavaSparkContext spark = new JavaSparkContext(conf)) {
      for (String split : List.of("8", "4", "2")) {
        Path out = work.resolve(split);

        Shardspark.prove(spark, batch.toString(), out.toString(), Map.of(Settings.SPLIT, split));

        assertThat(Folders.proofDigests(out)).containsExactly(unsplit, unsplit, unsplit);
        assertThat(Folders.manifest(out).shards())
            .allSatisfy(
                shard -> {
                  assertThat(shard.millis()).containsKey("exchange");
                  assertThat(shard.usage().retries()).isZero();
                  assertThat(shard.device().startsWith("CPU")).isEqualTo(Gpus.visible().isEmpty());
                });
      }
    }
  }

  @Test
  void aWaveShrinksWhenAnExecutorIsBusy() throws IOException {
    CleanRun clean = CleanRun.in(work);
    Path out = work.resolve("proofs");

    try (JavaSparkContext spark = new JavaSparkContext(executors(4))) {
      Running.patiently().until(() -> spark.sc().getExecutorIds().size() == 4);
      Future<Void> busy = spark.parallelize(List.of(Long.MAX_VALUE), 1).foreachAsync(Thread::sleep);
      Running.patiently()
          .until(
              () ->
                  Stream.of(spark.sc().statusTracker().getExecutorInfos())
                      .anyMatch(executor -> executor.numRunningTasks() > 0));

      Shardspark.prove(
          spark, clean.batch().toString(), out.toString(), Map.of(Settings.SPLIT, "2"));

      assertThat(busy).isNotDone();
    }
    clean.assertSameAs(out);
  }

  @Test
  void theExampleSplitInTwoHasItsBytesAndSp1AcceptsIt() {
    Path out = work.resolve("proofs");

    Commands.launcher(
            work,
            "prove",
            Commands.EXAMPLE,
            "--out",
            out,
            "--split",
            2,
            "--master=local-cluster[2,1,3072]",
            "--conf=" + PATIENCE + "=5m")
        .expect(0, "[1/1]");

    assertThat(Folders.proofDigests(out)).containsExactly(ExampleIT.PROOF_DIGEST);
    Bridge.orSkip().verify("fibonacci", out).expect(0);
  }

  @Test
  void aSplitRunKeepsTheProofsOfAnEarlierOne() throws IOException {
    CleanRun clean = CleanRun.in(work);
    Path out = work.resolve("proofs");
    prove(clean.batch(), out).expect(0);
    Folders.flipBit(out.resolve(FileNames.proof(2)), 100);

    Outcome resumed = prove(clean.batch(), out, "--split=4", "--master=local[4]").expect(0);

    assertThat(resumed.keptShards()).containsExactlyInAnyOrder(0, 1, 3);
    clean.assertSameAs(out);
  }

  @Test
  void theDoctorTimesAnExchange() {
    assertThat(
            shardspark("doctor", "--split=2", "--master=local[2]", "--device=cpu").expect(0).out())
        .containsPattern("An exchange among the 2 members of a split takes \\d+\\.\\d\\d ms");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --split=3 --master=local[4]                 | cannot be split in '3'
          --split=4 --master=local[2]                 | local[2,4] has 2
          --split=2 --master=local-cluster[1,4,1024]  | has 1
          --split=2 --master=local-cluster[2,1,1024] --conf=spark.dynamicAllocation.enabled=true | dynamic allocation
          """)
  void aSplitThatCouldNeverStartIsRefusedBeforeAnythingIsWritten(String options, String cause) {
    Path out = work.resolve("proofs");

    prove(Commands.EXAMPLE, out, List.of(options.split(" "))).expect(2, cause);

    assertThat(out).doesNotExist();
  }

  @Test
  void aClusterThatGivesTooFewExecutorsIsReported() throws IOException {
    prove(
            TinyRun.write(work.resolve("batch"), 1),
            work.resolve("proofs"),
            "--split=2",
            "--master=local-cluster[2,1,1024]",
            "--conf=spark.cores.max=1",
            "--conf=" + PATIENCE + "=2s",
            Commands.JARS,
            Commands.BRIEF_EXECUTORS)
        .expect(3, "--split 2 needs as many executors", PATIENCE);
  }

  private static SparkConf executors(int count) {
    return new SparkConf()
        .setMaster("local-cluster[%d,1,512]".formatted(count))
        .setAppName("split")
        .set("spark.executor.memory", "512m")
        .set("spark.executor.defaultJavaOptions", "--add-modules=jdk.incubator.vector")
        .set("spark.executor.extraJavaOptions", Commands.BRIEF_JVM)
        .set(
            "spark.jars",
            System.getProperty("shardspark.jar") + "," + System.getProperty("shardspark.testJar"))
        .set(PATIENCE, "5m");
  }
}
