package org.shardspark.it;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Spark distribution that the build names. */
record SparkHome(Path folder) {
  /** Names their folders, separated by commas. */
  static final String PROPERTY = "shardspark.sparkHomes";

  /** The JVMs of a test live for seconds, in which an optimising compiler only costs time. */
  static final Map<String, String> ENVIRONMENT =
      Map.of(
          "SPARK_LOCAL_IP", "127.0.0.1",
          "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");

  static List<SparkHome> all() {
    return Stream.of(System.getProperty(PROPERTY).split(","))
        .map(Commands.ROOT::resolve)
        .map(SparkHome::new)
        .toList();
  }

  /** The one that tests run on when the version makes no difference. */
  static SparkHome first() {
    return all().get(0);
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
