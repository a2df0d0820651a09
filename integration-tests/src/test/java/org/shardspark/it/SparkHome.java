package org.shardspark.it;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Spark distribution that the build names. */
record SparkHome(Path folder) {
  /** Names their folders, separated by commas. */
  static final String PROPERTY = "shardspark.sparkHomes";

  static final Map<String, String> ENVIRONMENT =
      Map.of("SPARK_LOCAL_IP", "127.0.0.1", "JAVA_TOOL_OPTIONS", Commands.BRIEF_JVM);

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

  /** The jars that the build has gathered, with no scripts. Its JVMs are set for real proofs. */
  static SparkHome embedded() {
    return new SparkHome(Commands.ROOT.resolve("spark-job/target/spark"));
  }

  /**
   * {@code submit/shardspark}, which goes through this Spark's {@code spark-submit} if it has one.
   */
  ProcessBuilder launcher(Object... arguments) {
    ProcessBuilder process =
        Commands.launcherProcess(List.of(arguments), "--conf=spark.ui.enabled=false");
    process.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return equals(embedded()) ? process : inEnvironment(process);
  }

  ProcessBuilder sparkClass(Object... arguments) {
    if (!equals(embedded())) {
      return inEnvironment(
          new ProcessBuilder(
              Commands.strings(folder.resolve("bin/spark-class"), List.of(arguments)).toList()));
    }
    // spark-class takes a daemon's options from these variables.
    String script = "eval exec '\"$0\"' -Xmx256m $SPARK_MASTER_OPTS $SPARK_WORKER_OPTS '\"$@\"'";
    ProcessBuilder process =
        new ProcessBuilder(
            Commands.strings(
                    List.of("sh", "-c", script, System.getProperty("java.home") + "/bin/java"),
                    List.of(
                        "@" + Commands.ROOT.resolve("conf/jvm.options"), "-cp", folder + "/jars/*"),
                    List.of(arguments))
                .toList());
    process
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                folder.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                "127.0.0.1"));
    return process;
  }

  private ProcessBuilder inEnvironment(ProcessBuilder process) {
    process.environment().put("SPARK_HOME", folder.toString());
    process.environment().putAll(ENVIRONMENT);
    return process;
  }
}
