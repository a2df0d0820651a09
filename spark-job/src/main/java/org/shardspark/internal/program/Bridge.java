package org.shardspark.internal.program;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;

/**
 * {@code shardspark-sp1} as an executor runs it.
 *
 * @param fileName its name among the files that Spark ships with the job
 * @param threads how many it may use, or 0 for one on each processor
 */
public record Bridge(String fileName, int shardCells, int threads) implements Serializable {
  public static final String PROGRAM = "shardspark-sp1";

  private static final String LOG = "bridge.log";
  private static final String ERROR_PREFIX = PROGRAM + ": ";

  /** SP1 reads these. Left to each executor's environment, they would move the shards' ends. */
  private static final List<String> UNWANTED_VARIABLES =
      List.of("HEIGHT_THRESHOLD", "MINIMAL_TRACE_CHUNK_THRESHOLD", "TRACE_FILE");

  /** Throws {@link BadInputException} if this machine's PATH lacks it. */
  public static String onPath() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder, PROGRAM).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    PROGRAM
                        + " is not on the PATH. Build bridges/sp1 and put it there, or name it in spark.shardspark.bridge."
                        + " For an OpenVM program, prove the batch that shardspark-openvm exports."))
        .toString();
  }

  /**
   * Runs it in a folder, and hands each line that it prints to {@code lines}, on another thread. An
   * interrupt ends it, and so does the death of this JVM.
   */
  void run(Path folder, List<String> arguments, Consumer<String> lines) {
    Process process = start(folder, arguments);
    try {
      FutureTask<Integer> reading =
          new FutureTask<>(
              () -> {
                process.inputReader(StandardCharsets.UTF_8).lines().forEach(lines);
                return process.waitFor();
              });
      new DaemonThreads("shardspark-bridge").newThread(reading).start();
      int code = Waits.result(reading);
      if (code != 0) {
        throw failure(code, folder.resolve(LOG));
      }
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }

  private Process start(Path folder, List<String> arguments) {
    ProcessBuilder builder = new ProcessBuilder(SparkFiles.get(fileName), "--tethered");
    builder.command().addAll(arguments);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeAll(UNWANTED_VARIABLES);
    environment.put("ELEMENT_THRESHOLD", Integer.toString(shardCells));
    environment.put("RAYON_NUM_THREADS", Integer.toString(threads));
    try {
      return builder.directory(folder.toFile()).redirectError(folder.resolve(LOG).toFile()).start();
    } catch (IOException e) {
      throw new SystemException(
          "%s did not start (%s). It must be built for the executors' machines."
              .formatted(PROGRAM, e.getMessage()),
          e);
    }
  }

  /** It explains each failure that it knows of in one line. */
  private static RuntimeException failure(int code, Path log) {
    Optional<String> sentence;
    try (InputStream in = Files.newInputStream(log)) {
      sentence =
          new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8))
              .lines()
              .filter(line -> line.startsWith(ERROR_PREFIX))
              .map(line -> line.substring(ERROR_PREFIX.length()))
              .reduce((earlier, later) -> later);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (code == Failure.Kind.BAD_INPUT.exitCode()) {
      return new BadInputException(
          sentence.orElse(PROGRAM + " is of another release. Build it from this one."));
    }
    return new SystemException(
        sentence.orElse(
            "%s died with exit code %d. Check that the executor has 4 GiB outside its heap for each task."
                .formatted(PROGRAM, code)),
        null);
  }
}
