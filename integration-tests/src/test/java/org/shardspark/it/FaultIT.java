package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.prove;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;

class FaultIT {
  private static final String DEADLINE = "--conf=" + Settings.STEP_TIMEOUT + "=2s";

  @TempDir static Path shared;
  @TempDir Path out;

  @BeforeAll
  static void proveWithoutFaults() throws IOException {
    prove(TinyRun.write(batch(), 3), shared.resolve("proofs")).expect(0);
  }

  @Test
  void aWrongProofOfAValidTraceIsMadeAgain() {
    Outcome outcome = prove(batch(), out, Fault.option(Fault.WrongOnce.class));

    outcome.expect(0, "Attempt 1 failed", "Shard 1", "the device is at fault");
    assertThat(outcome.failedAttempts()).isOne();
    assertSameProofsAsWithoutFaults();
  }

  @Test
  void aDeviceThatStaysFaultyPublishesNothingBadAndTheRunCanBeResumed() {
    Outcome outcome =
        prove(
            batch(), out, Fault.option(Fault.WrongAlways.class), "--conf=spark.task.maxFailures=3");

    outcome.expect(3, "Shard 1", "the device is at fault", "Spark has given up");
    assertThat(outcome.failedAttempts()).isEqualTo(3);
    assertThat(out.resolve(FileNames.proof(1))).doesNotExist();
    assertThat(out.resolve(FileNames.MANIFEST)).doesNotExist();
    shardspark("verify", out).expect(2, FileNames.MANIFEST);

    prove(batch(), out).expect(0);
    assertSameProofsAsWithoutFaults();
  }

  @Test
  void aLostDeviceEndsALocalJobButNotItsJvm() {
    prove(batch(), out, Fault.option(Fault.LostOnce.class))
        .expect(3, "Shard 1: stage logup-gkr: the card fell off the bus", "run again in a new one");
  }

  @Test
  void anExecutorThatLosesItsDeviceIsReplaced() {
    prove(
            batch(),
            out,
            "--master=local-cluster[1,1,1024]",
            Commands.JARS,
            Commands.BRIEF_EXECUTORS,
            Fault.option(Fault.LostOnce.class))
        .expect(0, "failed on executor 0", "the card fell off the bus", "Executor 1 on");

    assertSameProofsAsWithoutFaults();
  }

  @Test
  void aTaskWaitsForMemoryWhileTheOthersGoOn() {
    Outcome outcome = prove(batch(), out, "--master=local[2]", Fault.option(Fault.FullTwice.class));

    assertThat(outcome.expect(0).failedAttempts()).isZero();
    assertThat(Folders.manifest(out).shards())
        .map(shard -> shard.usage().retries())
        .containsExactly(0, 2, 0);
    assertSameProofsAsWithoutFaults();
  }

  @Test
  void aTaskThatMissesItsDeadlineIsRetried() {
    prove(batch(), out, DEADLINE, Fault.option(Fault.SilentOnce.class))
        .expect(0, "Shard 1: The step 'prove' has not ended in 2 s", Settings.STEP_TIMEOUT);

    assertSameProofsAsWithoutFaults();
  }

  @Test
  void anExecutorWhoseTaskCannotBeInterruptedIsReplaced() {
    prove(
            batch(),
            out,
            "--master=local-cluster[1,1,1024]",
            Commands.JARS,
            Commands.BRIEF_EXECUTORS,
            "--conf=" + Settings.STEP_TIMEOUT + "=10s",
            Fault.option(Fault.StuckOnce.class))
        .expect(0, "failed on executor 0", "The step 'prove' has not ended", "Executor 1 on");

    assertSameProofsAsWithoutFaults();
  }

  @Test
  @Timeout(300)
  void aTaskThatCannotBeInterruptedEndsALocalJobButNotTheNext(@TempDir Path work)
      throws IOException {
    try {
      prove(batch(), out, DEADLINE, Fault.option(Fault.StuckOnce.class))
          .expect(3, "The step 'prove' has not ended", "run again in a new one");
      Path oneShard = TinyRun.write(work.resolve("batch"), 1);
      prove(oneShard, work.resolve("proofs"), DEADLINE, Fault.option(Fault.StuckOnce.class))
          .expect(0);
    } finally {
      Fault.StuckOnce.RELEASE.release();
    }

    prove(batch(), out).expect(0);
    assertSameProofsAsWithoutFaults();
  }

  private void assertSameProofsAsWithoutFaults() {
    assertThat(Folders.proofDigests(out)).isEqualTo(Folders.proofDigests(shared.resolve("proofs")));
  }

  private static Path batch() {
    return shared.resolve("batch");
  }
}
