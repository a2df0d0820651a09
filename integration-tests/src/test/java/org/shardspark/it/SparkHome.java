package org.shardspark.it;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Spark distribution, if the build names any. */
record SparkHome(Path folder) {
  /** The JVMs of a test live for seconds, in which an optimising compiler only costs time. */
  static final Map<String, String> ENVIRONMENT =
      Map.of(
          "SPARK_LOCAL_IP", "127.0.0.1",
          "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");

  /** Skips the test if it does not. */
  static List<SparkHome> allOrSkip() {
    String homes = System.getProperty("shardspark.sparkHomes", "");
    assumeTrue(!homes.isEmpty(), "-Dshardspark.sparkHomes names no Spark");
    return Stream.of(homes.split(",")).map(Commands.ROOT::resolve).map(SparkHome::new).toList();
  }

  /** The one that tests run on when the version makes no difference. */
  static SparkHome firstOrSkip() {
    return allOrSkip().get(0);
  }

  /** {@code submit/shardspark}, which goes through this Spark's {@code spark-submit}. */
  ProcessBuilder launcher(Object... arguments) {
    return inEnvironment(
        Commands.launcherProcess(List.of(arguments), "--conf=spark.ui.enabled=false"));
  }

  ProcessBuilder sparkClass(Object... arguments) {
    return inEnvironment(
        new ProcessBuilder(
            Commands.strings(folder.resolve("bin/spark-class"), List.of(arguments)).toList()));
  }

  private ProcessBuilder inEnvironment(ProcessBuilder process) {
    process.environment().put("SPARK_HOME", folder.toString());
    process.environment().putAll(ENVIRONMENT);
    return process;
  }
}
