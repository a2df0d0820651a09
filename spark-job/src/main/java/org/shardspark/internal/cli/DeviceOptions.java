package org.shardspark.internal.cli;

import java.util.Optional;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.settings.Settings;
import picocli.CommandLine.Option;

/** The options of the commands that use a device. */
final class DeviceOptions {
  @Option(
      names = "--device",
      paramLabel = "auto|gpu|cpu",
      description = "Where to work. The default, auto, takes a GPU if there is one.")
  private @Nullable String device;

  @Option(
      names = "--gpu-memory",
      paramLabel = "SIZE",
      description = "The most memory that an executor uses on its card, such as 11g.")
  private @Nullable String gpuMemory;

  @Option(
      names = "--split",
      paramLabel = "N",
      description = "Have 2, 4, 8 or 16 executors prove each shard together.")
  private @Nullable String split;

  SparkConf addTo(SparkConf conf) {
    Optional.ofNullable(split).ifPresent(value -> conf.set(Settings.SPLIT, value));
    Optional.ofNullable(device).ifPresent(value -> conf.set(Settings.DEVICE, value));
    Optional.ofNullable(gpuMemory).ifPresent(value -> conf.set(Settings.GPU_MEMORY, value));
    return conf;
  }
}
