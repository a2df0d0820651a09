package org.shardspark.it;

import static org.shardspark.it.Commands.shardspark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Kills a command's process in the middle of writing one file to a {@link FaultyDisk}. */
final class Kills {
  private Kills() {}

  static void ofDriver(List<Object> command, String file, Path scratch) throws IOException {
    Trap trap = new Trap(Files.createTempDirectory(scratch, "trap"));
    try (Running job =
        Running.start(
            trap.launcher(command, FaultyDisk.options(FaultyDisk.Stalling.class, file)))) {
      job.runUntil(trap::hasSprung);
    }
  }

  /** On a cluster of one executor, which Spark replaces. */
  static Outcome ofExecutor(List<Object> command, String file, Path scratch) throws IOException {
    Trap trap = new Trap(Files.createTempDirectory(scratch, "trap"));
    CompletableFuture<Outcome> job =
        trap.catchJob(
            () ->
                shardspark(
                    command,
                    FaultyDisk.options(FaultyDisk.Stalling.class, file),
                    trap.option(),
                    "--master=local-cluster[1,8,4096]",
                    "--conf=spark.executor.extraClassPath="
                        + String.join(File.pathSeparator, Trap.jars()),
                    Commands.JARS));
    trap.victim().destroyForcibly();
    return job.join();
  }
}
