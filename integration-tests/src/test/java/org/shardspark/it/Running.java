package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionFactory;

/** A program that a test has started. Closing it kills it and its children. */
record Running(List<String> command, Process process, Path out, Path err) implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofMinutes(20);
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /**
   * The worker of a local cluster runs in the driver. Spark stops its thread for cleaning up
   * without waiting, and Scala prints the refusal of the clean-up's callback.
   */
  private static final Pattern WORKER_STOPPED =
      Pattern.compile(
          "RejectedExecutionException: Task Future.*Shutting down.*"
              + "(\\R\tat (scala\\.concurrent\\.|java\\.base/).*)+");

  static Running start(ProcessBuilder builder) {
    try {
      Path out = Files.createTempFile("shardspark", ".out");
      Path err = Files.createTempFile("shardspark", ".err");
      return new Running(
          List.copyOf(builder.command()),
          builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start(),
          out,
          err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A wait that only a defect outlasts, even on a busy machine. */
  static ConditionFactory patiently() {
    return await().pollInSameThread().atMost(PATIENCE);
  }

  /** Waits for the program's end. */
  Outcome outcome() {
    try {
      assertThat(process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS))
          .as("the program ends after:%n%s", log())
          .isTrue();
      boolean hasWorker = command.stream().anyMatch(word -> word.contains("local-cluster["));
      String errors = hasWorker ? WORKER_STOPPED.matcher(read(err)).replaceAll("") : read(err);
      return new Outcome(process.exitValue(), read(out), errors);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Fails at once if the program ends first. */
  void runUntil(Callable<Boolean> condition) {
    patiently()
        .failFast(() -> assertThat(process.isAlive()).as("alive after:%n%s", log()).isTrue())
        .until(condition);
  }

  /** Waits for output that matches, and returns it. */
  String awaitLog(String regex) {
    Matcher matcher = Pattern.compile(regex).matcher("");
    runUntil(() -> matcher.reset(log()).find());
    return matcher.group();
  }

  String log() {
    return read(out) + read(err);
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    children.forEach(ProcessHandle::destroyForcibly);
    try {
      Files.deleteIfExists(out);
      Files.deleteIfExists(err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A running program may have written half of a character. */
  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
