package org.shardspark.it;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.cli.Main;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.settings.Settings;

/** Runs the command line, in this JVM or through the launcher, and other programs. */
final class Commands {
  static final Path ROOT = Path.of(System.getProperty("shardspark.root"));
  static final Path EXAMPLE = ROOT.resolve("examples/fibonacci");
  private static final String JAR = System.getProperty("shardspark.jar");

  /** What executors in their own JVMs need: the job, and the injected faults. */
  static final String JARS =
      "--conf=spark.jars=" + JAR + "," + System.getProperty("shardspark.testJar");

  /**
   * For a JVM that makes only tiny proofs. It lives for seconds, in which an optimising compiler
   * only costs time.
   */
  static final String BRIEF_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  static final String BRIEF_EXECUTORS = "--conf=spark.executor.extraJavaOptions=" + BRIEF_JVM;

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

  /** The options that name a bridge, and keep the programs that it compiles in {@code folder}. */
  static List<String> compressing(Path bridge, Path folder) {
    return List.of(
        "--conf=" + Settings.BRIDGE + "=" + bridge,
        "--conf=" + Settings.PROGRAM_CACHE + "=" + folder.resolve("programs"));
  }

  /** Under the machine and the key of a batch. */
  static Outcome verify(Object proofs, Path batch, Object... options) {
    return shardspark(
        "verify",
        proofs,
        "--machine",
        batch.resolve(FileNames.MACHINE),
        "--key",
        batch.resolve(FileNames.KEY),
        List.of(options));
  }

  /** {@code submit/shardspark} on the jar of this build and the embedded Spark. */
  static Outcome launcher(Path directory, Object... arguments) {
    return run(launcherProcess(arguments).directory(directory.toFile()));
  }

  static ProcessBuilder launcherProcess(Object... arguments) {
    ProcessBuilder process = new ProcessBuilder(ROOT.resolve("submit/shardspark").toString());
    process.command().addAll(strings(arguments).toList());
    process.environment().remove("SPARK_HOME");
    process.environment().put("SHARDSPARK_JAR", JAR);
    return process;
  }

  /** {@link #launcherProcess}, for a driver that makes only tiny proofs. */
  static ProcessBuilder briefLauncher(Object... arguments) {
    ProcessBuilder process = launcherProcess(arguments);
    process.environment().put("SHARDSPARK_JAVA_OPTIONS", BRIEF_JVM);
    return process;
  }

  static Outcome program(Object... command) {
    return run(new ProcessBuilder(strings(command).toList()));
  }

  static Outcome run(ProcessBuilder builder) {
    try (Running running = Running.start(builder)) {
      return running.outcome();
    }
  }

  /** Where this JVM found a class, for another JVM that needs it. */
  static String jarOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }

  /** A list among the arguments stands for its elements. */
  static Stream<String> strings(Object... arguments) {
    return Stream.of(arguments)
        .flatMap(
            argument ->
                argument instanceof List<?> list
                    ? strings(list.toArray())
                    : Stream.of(argument.toString()));
  }
}
