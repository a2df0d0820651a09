package org.shardspark.internal.settings;

import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The choices that an open device depends on.
 *
 * @param gpuMemoryBytes the budget of each executor on its card, or 0 for all that it needs
 * @param tasksPerGpu how many shards an executor holds in memory for its card
 * @param proofsPerGpu how many of those it proves at once, if the card's memory allows
 * @param cpuThreads the threads of a proof on the CPU, or 0 for all the executor's processors
 * @param kernelCache an executor's folder for compiled constraints, or null for its user's cache
 * @param baseCachePercent how much of its device's room an executor may fill with an MSM's bases
 */
public record DeviceSettings(
    long gpuMemoryBytes,
    int tasksPerGpu,
    int proofsPerGpu,
    int cpuThreads,
    @Nullable String kernelCache,
    int baseCachePercent)
    implements Serializable {
  /** On the machine that asks, like the next. */
  public Path kernelFolder() {
    return kernelCache != null ? Path.of(kernelCache) : Settings.userCache("kernels");
  }

  public int threads() {
    return cpuThreads > 0 ? cpuThreads : Runtime.getRuntime().availableProcessors();
  }
}
