package org.shardspark.internal.driver;

import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.Utils;
import org.shardspark.internal.conf.LocalMaster;
import org.shardspark.internal.exchange.Hub;
import org.shardspark.internal.executor.DriverRpc;
import org.shardspark.internal.executor.Gang;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;

/** Starts tasks that exchange through the driver, all at once, in gangs of {@code --split}. */
public final class Gangs {
  private static final String PATIENCE = "spark.scheduler.maxRegisteredResourcesWaitingTime";

  /** An executor that Spark lists may be busy, or on its way out. */
  private static final Duration BEFORE_FEWER_GANGS = Duration.ofSeconds(10);

  /** The work of one member. */
  public interface Task extends Serializable {
    String run(Gang gang, TaskContext context);
  }

  private final JavaSparkContext spark;
  private final Settings settings;
  private final Consumer<String> progress;
  private int mostGangs = Integer.MAX_VALUE;
  private boolean hasStarted;

  public Gangs(JavaSparkContext spark, Settings settings, Consumer<String> progress) {
    this.spark = spark;
    this.settings = settings;
    this.progress = progress;
  }

  /** Throws {@link BadInputException} if the properties show that no gang could start. */
  public static void requireRoom(SparkConf conf, Settings settings) {
    int size = settings.split();
    if (size == 1) {
      return;
    }
    if (Utils.isDynamicAllocationEnabled(conf)) {
      throw new BadInputException(
          "--split needs all its executors at once, which dynamic allocation does not promise. Set spark.dynamicAllocation.enabled=false.");
    }
    String master = conf.get("spark.master");
    int places = LocalMaster.parse(master).map(local -> places(local, conf)).orElse(size);
    if (places < size) {
      throw new BadInputException(
          "--split %d needs as many executors or local threads, and %s has %d. Lower it, or use a master such as local[%1$d]."
              .formatted(size, master, places));
    }
  }

  /** How many gangs there is room for, with an executor for each member. Waits for one. */
  public int count() {
    if (spark.isLocal()) {
      return 1;
    }
    // A cluster that is too small is told at once, but one that has lost an executor is waited for.
    Duration patience =
        hasStarted
            ? settings.stepTimeout()
            : Duration.ofMillis(spark.getConf().getTimeAsMs(PATIENCE, "30s"));
    if (!Waits.until(() -> executors() >= settings.split(), patience)) {
      throw new SystemException(
          "--split %d needs as many executors, and the cluster has given %d in %d s. Ask it for more, lower --split, or raise %s."
              .formatted(
                  settings.split(),
                  executors(),
                  patience.toSeconds(),
                  hasStarted ? Settings.STEP_TIMEOUT : PATIENCE),
          null);
    }
    return Math.max(1, Math.min(mostGangs, executors() / settings.split()));
  }

  /**
   * One attempt. Spark does not retry a barrier stage, so that is left to the caller. If several
   * gangs find no room, there are no results, and {@link #count} gives fewer.
   *
   * @param results is given each task's result as it arrives
   * @return why a task failed, if one did
   */
  public Optional<String> attempt(
      TaskStream.Names names, int gangs, Task task, Consumer<TaskStream.Result> results) {
    int members = gangs * settings.split();
    Hub hub = new Hub(gangs, settings.split());
    try (DriverRpc rpc = new DriverRpc(spark.env(), int[].class, hub::receive);
        hub) {
      Gang gang = new Gang(rpc.name(), names.earlierAttempts());
      TaskStream tasks =
          TaskStream.submitTogether(
              spark, names, members, context -> task.run(gang, context), progress);
      try (tasks) {
        if (gangs > 1 && !tasks.starts(BEFORE_FEWER_GANGS)) {
          mostGangs = gangs - 1;
          return Optional.empty();
        }
        requireStart(tasks, members);
        hasStarted = true;
        for (int i = 0; i < members; i++) {
          results.accept(tasks.next());
        }
        return Optional.empty();
      } catch (SystemException e) {
        // With no failed task, the job was cancelled, or a task reported what no retry cures.
        return Optional.of(tasks.firstFailure().or(() -> barrierAbort(e)).orElseThrow(() -> e));
      }
    }
  }

  private void requireStart(TaskStream tasks, int members) {
    if (!tasks.starts(settings.stepTimeout())) {
      throw new SystemException(
          "Spark has had no room for %d tasks at once in %d s. End what else uses its executors, and run again to resume."
              .formatted(members, settings.stepTimeout().toSeconds()),
          null);
    }
  }

  /** A task that was killed on its own fails the stage, and Spark has no type for that. */
  private static Optional<String> barrierAbort(SystemException failure) {
    return Optional.ofNullable(failure.getCause())
        .map(Failure::sentence)
        .filter(sentence -> sentence.contains("failed barrier ResultStage"));
  }

  private int executors() {
    return spark.sc().getExecutorIds().size();
  }

  private static int places(LocalMaster master, SparkConf conf) {
    if (master instanceof LocalMaster.Cluster cluster) {
      return cluster.executors()
          * cluster.cores()
          / conf.getInt("spark.executor.cores", cluster.cores());
    }
    int threads = master.cores() == 0 ? Runtime.getRuntime().availableProcessors() : master.cores();
    return threads / conf.getInt("spark.task.cpus", 1);
  }
}
