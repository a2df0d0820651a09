package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.shardspark.it.Running.patiently;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.Batch;
import org.shardspark.Job;
import org.shardspark.Proofs;
import org.shardspark.Shardspark;
import org.shardspark.ShardsparkException;
import org.shardspark.internal.format.FileNames;

class CancelIT {
  private static final int ENDED_BY_SIGTERM = 128 + 15;

  private static CleanRun clean;
  @TempDir Path out;
  @TempDir Path cues;

  @BeforeAll
  static void proveWithoutFaults(@TempDir Path shared) throws IOException {
    clean = CleanRun.in(shared);
  }

  @Test
  void aJobThatSparkCancelsIsResumedOnTheSameContext() throws IOException {
    Trap trap = new Trap(cues);
    try (JavaSparkContext spark =
        new JavaSparkContext("local[1]", "cancelled", trap.stallingConf())) {
      CompletableFuture<Proofs> job = trap.catchJob(() -> clean.proveOn(spark, out));

      spark.cancelAllJobs();

      patiently().until(job::isDone);
      assertThatThrownBy(job::join)
          .cause()
          .isInstanceOf(ShardsparkException.class)
          .hasMessageContaining("cancel");
      assertThat(out.resolve(FileNames.MANIFEST)).doesNotExist();
      trap.release();
      clean.proveOn(spark, out);
    }
    clean.assertSameAs(out);
  }

  /** An idle device would stay open for half a minute. */
  @Test
  void aJobCancelledByItsGroupItsTagOrItselfClosesItsDevice() throws IOException {
    Trap trap = new Trap(cues);
    try (JavaSparkContext spark =
        new JavaSparkContext("local[1]", "cancelled", trap.stallingConf())) {
      // Earlier tests may have abandoned theirs.
      StallingDevice.OPEN.set(0);
      spark.setJobGroup("group", "A caller's");
      spark.addJobTag("tag");
      Batch batch = Shardspark.onContext(spark).batch(clean.batch().toString());
      for (Consumer<Job<Proofs>> cancel :
          List.<Consumer<Job<Proofs>>>of(
              job -> spark.cancelJobGroup("group"),
              job -> spark.cancelJobsWithTag("tag"),
              Job::cancel)) {
        Job<Proofs> job = batch.startProving(out.toString());
        patiently().until(trap::hasSprung);
        assertThat(StallingDevice.OPEN).hasPositiveValue();

        cancel.accept(job);

        assertThatThrownBy(job::result).hasMessageContaining("cancelled");
        trap.release();
        await().atMost(Duration.ofSeconds(20)).until(() -> StallingDevice.OPEN.get() == 0);
        trap.reset();
      }
    }
  }

  @Test
  void aJobThatASchedulerTerminatesInTheMiddleOfAWriteIsResumed() throws IOException {
    Trap trap = new Trap(cues);
    ProcessBuilder launcher =
        trap.launcher(
            "prove",
            clean.batch(),
            "--out=" + FaultyDisk.uri(out),
            "--device=cpu",
            "--master=local[1]",
            FaultyDisk.options(FaultyDisk.Stalling.class, FileNames.proof(1)));
    launcher.environment().remove("SPARK_LOCAL_IP");
    try (Running job = Running.start(launcher)) {
      job.runUntil(trap::hasSprung);
      Listeners.assertOnLoopback(job.process());

      job.process().destroy();

      Outcome outcome = job.outcome().expect(ENDED_BY_SIGTERM);
      assertThat(outcome.err()).containsOnlyOnce("shardspark: ").endsWith("finished proofs.\n");
    }
    clean.assertResumes(out);
  }
}
