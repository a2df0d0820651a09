package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.prove;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.JobExecutionStatus;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.Proofs;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.trace.PackedTrace;

/** One member of a split goes wrong, while the others wait for it. */
class SplitFaultIT {
  private static final List<String> SPLIT = List.of("--split=2", "--master=local[2]");

  @TempDir static Path shared;
  private static CleanRun clean;

  @TempDir Path out;
  @TempDir Path work;

  @BeforeAll
  static void proveWithoutFaults() throws IOException {
    clean = CleanRun.in(shared);
  }

  @Test
  void aWrongPartialSumIsCaughtAndTheShardIsProvedAgain() {
    prove(clean.batch(), out, SPLIT, Fault.option(Fault.WrongOnce.class))
        .expect(0, "Attempt 1 failed", "the device is at fault");

    clean.assertSameAs(out);
    assertThat(Folders.manifest(out).shards())
        .map(shard -> shard.usage().retries())
        .containsExactlyInAnyOrder(1, 0, 0, 0);
  }

  @Test
  void aMemberThatStaysFaultyPublishesNothing() {
    Outcome outcome =
        prove(
            clean.batch(),
            out,
            SPLIT,
            Fault.option(Fault.WrongAlways.class),
            "--conf=spark.task.maxFailures=2");

    outcome.expect(3, "Attempt 2 failed", "the device is at fault", "the last of 2 attempts");
    assertThat(out).isEmptyDirectory();
  }

  @Test
  void aSilentMemberMeetsItsDeadline() {
    prove(
            clean.batch(),
            out,
            SPLIT,
            Fault.option(Fault.SilentOnce.class),
            "--conf=" + Settings.STEP_TIMEOUT + "=5s")
        .expect(0, "Attempt 1 failed", Settings.STEP_TIMEOUT);

    clean.assertSameAs(out);
  }

  @Test
  void aCardThatFillsUpDuringTheProofFailsTheAttemptWithThatCause() {
    Outcome outcome =
        prove(
            clean.batch(),
            out,
            SPLIT,
            Fault.option(Fault.FullTwice.class),
            "--conf=spark.task.maxFailures=6");

    assertThat(outcome.expect(0, "Attempt 1 failed", "the card is full").err())
        .doesNotContain("out of step");
    clean.assertSameAs(out);
  }

  @Test
  void aKilledTaskIsRetriedButACancelledJobIsNot() throws IOException {
    Trap trap = new Trap(work);
    SparkConf conf = trap.stallingConf().set(Settings.SPLIT, "2");
    try (JavaSparkContext spark = new JavaSparkContext("local[2]", "killed", conf)) {
      CompletableFuture<Proofs> killed = trap.catchJob(() -> clean.proveOn(spark, out));
      assertThat(spark.sc().killTaskAttempt(0, true, "a test")).isTrue();
      Running.patiently()
          .until(() -> spark.statusTracker().getJobInfo(0).status() == JobExecutionStatus.FAILED);
      trap.release();
      assertThat(killed.join().shardCount()).isEqualTo(4);

      trap.reset();
      CompletableFuture<Proofs> cancelled =
          trap.catchJob(() -> clean.proveOn(spark, work.resolve("second")));
      spark.cancelAllJobs();
      assertThatThrownBy(cancelled::join).hasMessageContaining("cancelled");
      trap.release();
    }
    clean.assertSameAs(out);
  }

  @Test
  void aLostDeviceEndsALocalJobWithoutARetry() {
    Outcome outcome = prove(clean.batch(), out, SPLIT, Fault.option(Fault.LostOnce.class));

    assertThat(outcome.expect(3, "the card fell off the bus").failedAttempts()).isZero();
  }

  @Test
  void anInvalidTraceIsNamedAndNotRetried() throws IOException {
    List<PackedTrace> shards = TinyRun.shards(1);
    shards.set(0, TinyRun.withWrongSquare(shards.get(0), 7));
    Path batch = TinyRun.write(work.resolve("batch"), Machine.Chain.SP1_RISCV, shards);

    assertThat(prove(batch, out, SPLIT).expect(1, "Shard 0", "row 7").failedAttempts()).isZero();
  }

  /** The steps' deadline is left at half an hour, so only the loss itself can end the attempt. */
  @Test
  void aKilledExecutorFailsTheAttemptAndItsSuccessorTakesOver() throws IOException {
    Trap trap = new Trap(work);
    ProcessBuilder launcher =
        Commands.briefLauncher(
            "prove",
            clean.batch(),
            "--out",
            out,
            "--device=cpu",
            "--split=2",
            "--master=local-cluster[2,1,1024]",
            Commands.BRIEF_EXECUTORS,
            "--conf=spark.scheduler.maxRegisteredResourcesWaitingTime=5m",
            Fault.option(StallingDevice.class),
            trap.option());

    try (Running job = Running.start(FaultPlugin.loadableIn(launcher))) {
      job.runUntil(trap::hasSprung);
      trap.victim().destroyForcibly();

      job.outcome().expect(0, "Attempt 1 failed", "ExecutorLostFailure");
    }
    clean.assertSameAs(out);
  }
}
