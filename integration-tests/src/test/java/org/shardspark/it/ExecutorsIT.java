package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.it.Commands.prove;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Executors in their own JVMs, which get the job as a jar. */
class ExecutorsIT {
  private static final String TWO_EXECUTORS = "--master=local-cluster[2,1,1024]";
  private static final String WAIT_FOR_BOTH =
      "--conf=spark.scheduler.minRegisteredResourcesRatio=1";
  private static final String PATIENCE =
      "--conf=spark.scheduler.maxRegisteredResourcesWaitingTime=5m";

  @TempDir Path work;

  @Test
  void twoExecutorsShareTheShardsAndGiveTheProofsOfOne() throws IOException {
    Path batch = TinyRun.write(work.resolve("my batch"), 8);
    prove(batch, work.resolve("alone")).expect(0);

    Commands.launcher(
            work,
            "prove",
            "my batch",
            "--out",
            "my proofs",
            "--device=cpu",
            TWO_EXECUTORS,
            Commands.BRIEF_EXECUTORS,
            WAIT_FOR_BOTH,
            PATIENCE)
        .expect(0, "Executor 0 on", "Executor 1 on", "[8/8]");

    assertThat(Folders.proofDigests(work.resolve("my proofs")))
        .isEqualTo(Folders.proofDigests(work.resolve("alone")));
  }

  @Test
  void theDoctorProvesOnEveryExecutor() {
    String report =
        shardspark("doctor", TWO_EXECUTORS, PATIENCE, Commands.JARS, Commands.BRIEF_EXECUTORS)
            .expect(0)
            .out();

    assertThat(report)
        .containsSubsequence(
            "Executor 0", "Java", "Spark 4", "was verified", "Executor 1", "was verified");
  }
}
