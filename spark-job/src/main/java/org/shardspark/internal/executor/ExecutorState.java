package org.shardspark.internal.executor;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.shardspark.internal.device.Backends;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.device.Devices;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.warm.Warm;

/** This JVM as one of Spark's executors. */
public final class ExecutorState {
  public static final Warm WARM = new Warm(new Devices(Backends::open));

  /**
   * What each reply says of its executor.
   *
   * @param busySeconds as {@link Devices#busySeconds} gives them
   */
  public record Status(String id, String place, Map<String, Double> busySeconds) {}

  private ExecutorState() {}

  /** The choice for a task that Spark has assigned no GPU. */
  public static DeviceChoice choose(Settings settings, int spread) {
    return DeviceChoice.of(
        settings.device(), Optional.empty(), spread, DeviceChoice.Cards::ofThisProcess);
  }

  /** With no GPU assigned, an executor keeps to one card, and a local master uses them by turns. */
  public static DeviceChoice choose(Settings settings, TaskContext task, int turn) {
    Optional<String> address =
        Optional.ofNullable(task.resourcesJMap().get("gpu"))
            .map(ResourceInformation::addresses)
            .flatMap(addresses -> Arrays.stream(addresses).findFirst());
    int spread = NumberUtils.toInt(executorId(), turn);
    return DeviceChoice.of(settings.device(), address, spread, DeviceChoice.Cards::ofThisProcess);
  }

  static String executorId() {
    return SparkEnv.get().executorId();
  }

  static boolean isDriver() {
    return executorId().equals("driver");
  }

  /** Such as "Executor 3 on host7". */
  public static String describe() {
    return isDriver()
        ? "This machine"
        : "Executor %s on %s"
            .formatted(executorId(), SparkEnv.get().blockManager().blockManagerId().host());
  }

  static Status status() {
    return new Status(executorId(), place(), WARM.devices().busySeconds());
  }

  /** This executor, as Spark names the preferred location of a task. */
  public static String place() {
    return "executor_%s_%s"
        .formatted(SparkEnv.get().blockManager().blockManagerId().host(), executorId());
  }
}
