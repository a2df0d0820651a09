package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.shardspark.internal.cli.Main;

/** Runs the command line, in this JVM or through the launcher, and other programs. */
final class Commands {
  static final Path ROOT = Path.of(System.getProperty("shardspark.root"));
  static final Path EXAMPLE = ROOT.resolve("examples/fibonacci");
  private static final String JAR = System.getProperty("shardspark.jar");

  /** What executors in their own JVMs need: the job, and the injected faults. */
  static final String JARS =
      "--conf=spark.jars=" + JAR + "," + System.getProperty("shardspark.testJar");

  private static final Duration DEADLINE = Duration.ofMinutes(20);

  private Commands() {}

  static Outcome shardspark(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Main.run(
            new PrintWriter(out), new PrintWriter(err), strings(arguments).toArray(String[]::new));
    return new Outcome(code, out.toString(), err.toString());
  }

  /** On the CPU, whatever cards the machine has. */
  static Outcome prove(Path batch, Path out, Object... options) {
    return shardspark(
        Stream.concat(Stream.of("prove", batch, "--out", out, "--device=cpu"), Stream.of(options))
            .toArray());
  }

  /** {@code submit/shardspark} on the jar of this build and the embedded Spark. */
  static Outcome launcher(Path directory, Object... arguments) {
    ProcessBuilder process = new ProcessBuilder(ROOT.resolve("submit/shardspark").toString());
    process.command().addAll(strings(arguments).toList());
    process.environment().remove("SPARK_HOME");
    process.environment().put("SHARDSPARK_JAR", JAR);
    return run(process.directory(directory.toFile()));
  }

  static Outcome program(Object... command) {
    return run(new ProcessBuilder(strings(command).toList()));
  }

  static Outcome run(ProcessBuilder builder) {
    try {
      Path out = Files.createTempFile("shardspark", ".out");
      Path err = Files.createTempFile("shardspark", ".err");
      Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        assertThat(process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS))
            .as("%s ends", builder.command())
            .isTrue();
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
      } finally {
        process.destroy();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Stream<String> strings(Object... arguments) {
    return Stream.of(arguments).map(Object::toString);
  }
}
