package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.cuda.Card;
import org.shardspark.internal.cuda.Context;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Queue;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.field.Ext;

/** Faults that the card and its driver really have. Each job has a JVM of its own to spoil. */
class GpuFaultIT {
  private static final long MIB = 1 << 20;

  @TempDir Path work;
  private CleanRun clean;

  record Mailbox(Pointer counters, Pointer words, int ticket) {}

  record Publish(Mailbox mailbox) {}

  /** Has a kernel read address 0, and leaves it to the prover to find the context dead. */
  public static final class IllegalAddressOnce extends Fault {
    @Override
    void strike(int attempt, Ext[] sums) {
      if (attempt == 0) {
        Queue queue = new Queue(new Context(new Card(0)), null);
        Mailbox nowhere = new Mailbox(Pointer.NULL, Pointer.NULL, 0);
        queue.launch(
            new Kernel<>("sums", "publish_sums", Publish.class).in(KOALA_BEAR),
            Grid.of(1, 1),
            new Publish(nowhere));
        try {
          queue.finish();
        } catch (DeviceException expected) {
          // Every later call fails as well.
        }
      }
    }
  }

  @BeforeEach
  void proveOnTheCpu() throws IOException {
    GpuIT.requireCard();
    clean = CleanRun.in(work);
  }

  /** With the least room the driver can make no context. With more, there is none for a proof. */
  @ParameterizedTest
  @CsvSource({"16, CUDA_ERROR_OUT_OF_MEMORY", "1000, MiB is free"})
  void aJobWaitsWhileAnotherProcessFillsTheCard(long mebibytesLeft, String cause) {
    try (Context hog = new Context(new Card(0))) {
      long taken = hog.allocate(hog.freeBytes() - mebibytesLeft * MIB);
      try (Running job = Running.start(Commands.launcherProcess(proveOnGpu()))) {
        try {
          job.awaitLog("waits: .*" + cause);
        } finally {
          hog.free(taken);
        }
        assertThat(job.outcome().expect(0).failedAttempts()).isZero();
      }
    }

    clean.assertSameAs(out());
  }

  @Test
  void aBudgetThatIsTooSmallGetsItsRemedy() {
    shardspark(proveOnGpu(), "--gpu-memory=1g").expect(3, "Raise --gpu-memory");
    shardspark("doctor", "--gpu-memory=1g").expect(3, "Raise --gpu-memory");
  }

  @Test
  void anExecutorWithAnIllegalAddressIsReplaced() {
    shardspark(
            proveOnGpu(),
            "--master=local-cluster[1,2,2048]",
            Commands.JARS,
            Fault.option(IllegalAddressOnce.class))
        .expect(0, "failed on executor 0", "CUDA_ERROR_ILLEGAL_ADDRESS", "Executor 1 on");

    clean.assertSameAs(out());
  }

  @Test
  void aLocalJobWithAnIllegalAddressSaysSoAndCanBeResumed() {
    ProcessBuilder launcher =
        Commands.launcherProcess(
            proveOnGpu(), "--master=local[1]", Fault.option(IllegalAddressOnce.class));

    Commands.run(FaultPlugin.loadableIn(launcher))
        .expect(3, "CUDA_ERROR_ILLEGAL_ADDRESS", "run again in a new one");

    clean.assertResumes(out());
  }

  private List<Object> proveOnGpu() {
    return List.of("prove", clean.batch(), "--out", out(), "--device=gpu");
  }

  private Path out() {
    return work.resolve("proofs");
  }
}
