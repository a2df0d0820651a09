package org.shardspark.internal.settings;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.ProofSystem;

/**
 * A request's choices.
 *
 * @param keepWarm how long an executor keeps its device open without work
 * @param split how many executors prove each shard together
 * @param stepTimeout how long one step of a task may take
 * @param shardCells the size at which a program's shards are cut
 * @param logStackingHeight that of an OpenVM program's machine
 * @param maxShards the most core shards that a program may run for
 * @param bridge the path or URI of the bridge, or null if it is to be found
 * @param partitions the ranges that a job on Grumpkin cuts its files into, or 0 to go by their size
 */
public record Settings(
    Device device,
    DeviceSettings ofDevice,
    Duration keepWarm,
    int split,
    Duration stepTimeout,
    int shardCells,
    int logStackingHeight,
    int maxShards,
    @Nullable String bridge,
    int partitions,
    ProgramCache programCache)
    implements Serializable {
  public static final String PREFIX = "spark.shardspark.";
  public static final String DEVICE = PREFIX + "device";
  public static final String GPU_MEMORY = PREFIX + "gpuMemory";
  public static final String TASKS_PER_GPU = PREFIX + "tasksPerGpu";
  public static final String PROOFS_PER_GPU = PREFIX + "proofsPerGpu";
  public static final String SPLIT = PREFIX + "split";
  public static final String CPU_THREADS = PREFIX + "cpuThreads";
  public static final String KERNEL_CACHE = PREFIX + "kernelCache";
  public static final String KEEP_WARM = PREFIX + "keepWarm";
  public static final String STEP_TIMEOUT = PREFIX + "stepTimeout";
  public static final String SHARD_CELLS = PREFIX + "shardCells";
  public static final String LOG_STACKING_HEIGHT = PREFIX + "logStackingHeight";
  public static final String MAX_SHARDS = PREFIX + "maxShards";
  public static final String BRIDGE = PREFIX + "bridge";
  public static final String PARTITIONS = PREFIX + "partitions";
  public static final String BASE_CACHE_PERCENT = PREFIX + "baseCachePercent";

  public static final String PROGRAM_CACHE = PREFIX + "programCache";
  public static final String PROGRAM_CACHE_SIZE = PREFIX + "programCacheSize";

  public static final int MAX_COUNT = 4096;

  /**
   * Where an executor keeps compiled recursion programs.
   *
   * @param path null for its user's cache
   */
  public record ProgramCache(@Nullable String path, long bytes) implements Serializable {
    /** On the machine that asks. */
    public Path folder() {
      return path != null ? Path.of(path) : userCache("recursion");
    }
  }

  /** The kind of device that a request asks for. */
  public enum Device {
    AUTO,
    GPU,
    CPU
  }

  static Path userCache(String name) {
    String caches =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache");
    return Path.of(caches, "shardspark", name);
  }

  public BridgeProgram.Sizes sizes() {
    return new BridgeProgram.Sizes(shardCells, logStackingHeight);
  }

  /** Throws {@link BadInputException} if the machine cannot be proved with these settings. */
  public void requireFit(KeyedMachine keyedMachine) {
    requireFit(keyedMachine.system(), keyedMachine.splits());
  }

  /** The same for a system's programs. */
  public void requireFit(ProofSystem system) {
    requireFit(system, system.bridge().splits());
  }

  private void requireFit(ProofSystem system, boolean splits) {
    if (split > 1 && !splits) {
      throw new BadInputException(
          "Shards of the proof system %s cannot be split. Leave out --split, and each is proved whole."
              .formatted(system.label()));
    }
  }
}
