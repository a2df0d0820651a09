package org.shardspark.internal.cli;

import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.conf.LocalMaster;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.Gangs;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopLogin;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that start Spark, and the properties that follow from them. */
final class ClusterOptions {
  private static final String TASK_GPUS = "spark.task.resource.gpu.amount";
  private static final String EXECUTOR_GPUS = "spark.executor.resource.gpu.amount";

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Spark's master. The default is local[*].")
  private @Nullable String master;

  @Option(
      names = "--deploy-mode",
      paramLabel = "client|cluster",
      description = "Where the driver runs: here, by default, or on the cluster.")
  private @Nullable String deployMode;

  @Mixin private DeviceOptions device;

  /** Adds these options to {@code conf}, then the defaults. */
  SparkConf complete(SparkConf conf) {
    requireDeployMode(conf.get(ConfOptions.DEPLOY_MODE, "client"));
    Optional.ofNullable(master).ifPresent(conf::setMaster);
    return withDefaults(device.addTo(conf));
  }

  /**
   * The same, for proving a program. Its tasks spend most of their time waiting for the card, so
   * {@code local[*]} gets enough threads to keep one busy, however few the processors.
   */
  SparkConf completeForProgram(SparkConf given) {
    SparkConf conf = complete(given);
    Settings settings = SparkSettings.of(conf);
    int processors = Runtime.getRuntime().availableProcessors();
    int tasks = settings.ofDevice().tasksPerGpu() + settings.ofDevice().proofsPerGpu();
    String master = conf.get("spark.master");
    if (master.startsWith("local[*")
        && settings.device() != Settings.Device.CPU
        && processors < tasks) {
      conf.setMaster(master.replace("*", Integer.toString(tasks)));
      conf.setIfMissing(Settings.CPU_THREADS, Integer.toString(processors));
    }
    return conf;
  }

  static SparkConf withDefaults(SparkConf conf) {
    conf.setIfMissing("spark.master", "local[*]").setIfMissing("spark.app.name", "shardspark");
    BuiltInConf.properties("defaults.conf").forEach(conf::setIfMissing);
    Optional<LocalMaster> master = LocalMaster.parse(conf.get("spark.master"));
    master.ifPresent(local -> fit(conf, local));
    Settings settings = SparkSettings.of(conf);
    shareExecutors(conf, settings);
    Gangs.requireRoom(conf, settings);
    return master.isPresent() ? LoopbackConf.of(conf) : conf;
  }

  /** The launcher gives the option to spark-submit. Once the driver runs, it is too late. */
  private void requireDeployMode(String actual) {
    if (deployMode != null && !deployMode.equals(actual)) {
      throw new BadInputException(
          "--deploy-mode is client or cluster, and cluster needs spark-submit. Set SPARK_HOME to a Spark 4, and run submit/shardspark.");
    }
  }

  private static void fit(SparkConf conf, LocalMaster local) {
    if (local instanceof LocalMaster.Threads threads) {
      // This master assigns no cards, so a task that asked for one would wait for ever.
      conf.remove(EXECUTOR_GPUS).remove(TASK_GPUS);
      if (!threads.retries()) {
        conf.setMaster(threads.withAttempts(conf.get("spark.task.maxFailures", "4")));
      }
    } else if (local instanceof LocalMaster.Cluster cluster) {
      conf.setIfMissing("spark.executor.memory", cluster.mebibytes() + "m");
      conf.setIfMissing("spark.executor.cores", Integer.toString(cluster.cores()));
      conf.setIfMissing("spark.cores.max", Integer.toString(cluster.executors() * cluster.cores()));
    }
  }

  /** A card takes several tasks at once. One task on the CPU keeps all of an executor busy. */
  private static void shareExecutors(SparkConf conf, Settings settings) {
    if (conf.contains(EXECUTOR_GPUS)) {
      double roundedDown = Math.floor(1e4 / settings.ofDevice().tasksPerGpu()) / 1e4;
      conf.setIfMissing(TASK_GPUS, Double.toString(roundedDown));
    }
    if (settings.device() == Settings.Device.CPU
        && conf.contains("spark.executor.cores")
        && !provesAlone(conf)) {
      conf.setIfMissing("spark.task.cpus", conf.get("spark.executor.cores"));
    }
  }

  /** Whether this process runs every task, on a device that it chooses itself. */
  static boolean provesAlone(SparkConf conf) {
    return LocalMaster.parse(conf.get("spark.master")).orElse(null) instanceof LocalMaster.Threads;
  }

  static JavaSparkContext start(SparkConf conf) {
    HadoopLogin.ensure();
    if (!conf.contains("spark.jars") && !provesAlone(conf)) {
      conf.setJars(JavaSparkContext.jarOfClass(Main.class));
    }
    try {
      return new Context(conf);
    } catch (Exception e) {
      String problem =
          "Spark did not start on %s: %s".formatted(conf.get("spark.master"), Failure.sentence(e));
      if (e instanceof SparkException || e instanceof IllegalArgumentException) {
        throw new BadInputException(problem + " Check --master and --conf.", e);
      }
      throw new SystemException(problem + " Check that the cluster is up.", e);
    }
  }

  /** On an interrupted thread, Spark would stop halfway and leave its executors. */
  private static final class Context extends JavaSparkContext {
    Context(SparkConf conf) {
      super(conf);
    }

    @Override
    public void close() {
      Waits.despiteInterrupt(super::close);
      // A device that closes stores the kernels that it was compiling.
      Waits.despiteInterrupt(ExecutorState.WARM::closeIdle);
    }
  }
}
