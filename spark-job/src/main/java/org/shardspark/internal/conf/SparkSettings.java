package org.shardspark.internal.conf;

import static org.shardspark.internal.settings.Settings.BASE_CACHE_PERCENT;
import static org.shardspark.internal.settings.Settings.BRIDGE;
import static org.shardspark.internal.settings.Settings.CPU_THREADS;
import static org.shardspark.internal.settings.Settings.DEVICE;
import static org.shardspark.internal.settings.Settings.GPU_MEMORY;
import static org.shardspark.internal.settings.Settings.KEEP_WARM;
import static org.shardspark.internal.settings.Settings.KERNEL_CACHE;
import static org.shardspark.internal.settings.Settings.LOG_STACKING_HEIGHT;
import static org.shardspark.internal.settings.Settings.MAX_COUNT;
import static org.shardspark.internal.settings.Settings.MAX_SHARDS;
import static org.shardspark.internal.settings.Settings.PARTITIONS;
import static org.shardspark.internal.settings.Settings.PREFIX;
import static org.shardspark.internal.settings.Settings.PROGRAM_CACHE;
import static org.shardspark.internal.settings.Settings.PROGRAM_CACHE_SIZE;
import static org.shardspark.internal.settings.Settings.PROOFS_PER_GPU;
import static org.shardspark.internal.settings.Settings.SHARD_CELLS;
import static org.shardspark.internal.settings.Settings.SPLIT;
import static org.shardspark.internal.settings.Settings.STEP_TIMEOUT;
import static org.shardspark.internal.settings.Settings.TASKS_PER_GPU;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.settings.DeviceSettings;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.settings.Settings.Device;

/** Reads {@link Settings} from Spark's properties. */
public final class SparkSettings {
  private static final List<String> KEYS =
      List.of(
          DEVICE,
          GPU_MEMORY,
          TASKS_PER_GPU,
          PROOFS_PER_GPU,
          SPLIT,
          CPU_THREADS,
          KERNEL_CACHE,
          KEEP_WARM,
          STEP_TIMEOUT,
          SHARD_CELLS,
          LOG_STACKING_HEIGHT,
          MAX_SHARDS,
          BRIDGE,
          PARTITIONS,
          BASE_CACHE_PERCENT,
          PROGRAM_CACHE,
          PROGRAM_CACHE_SIZE);

  /** Enough that the card has work while the other tasks read, verify and write. */
  private static final int DEFAULT_TASKS_PER_GPU = 6;

  /** One proof's kernels fill the card during the other's upload and small rounds. */
  private static final int DEFAULT_PROOFS_PER_GPU = 2;

  /** With so many cores, one more proof fills more gaps. Each keeps a core spinning. */
  private static final int CORES_FOR_ONE_MORE_PROOF = 12;

  private static final int TASKS_FOR_ONE_MORE_PROOF = 2;

  /** SP1's own size of a shard. */
  private static final int MAX_SHARD_CELLS = 3 << 27;

  /** SP1's fixed tables, and room for some instructions. */
  private static final int MIN_SHARD_CELLS = 1 << 22;

  /** OpenVM's own. */
  private static final int MAX_LOG_HEIGHT = 24;

  /** That of the tallest table that every segment has. */
  private static final int MIN_LOG_HEIGHT = 19;

  /** The rest is for the work. */
  private static final int MAX_BASE_CACHE_PERCENT = 50;

  private static final long MIN_BYTES = 1L << 20;

  private SparkSettings() {}

  /** Throws {@link BadInputException} for a setting that is unknown or has a wrong value. */
  public static Settings of(SparkConf conf) {
    for (var setting : conf.getAllWithPrefix(PREFIX)) {
      requireKnown(PREFIX + setting._1());
    }
    int threads = count(conf, CPU_THREADS, executorCores(conf));
    boolean isHere = LocalMaster.parse(conf.get("spark.master", "")).isPresent();
    int cores = threads == 0 && isHere ? Runtime.getRuntime().availableProcessors() : threads;
    int moreProofs = cores >= CORES_FOR_ONE_MORE_PROOF ? 1 : 0;
    return new Settings(
        device(conf.get(DEVICE, "auto")),
        new DeviceSettings(
            conf.contains(GPU_MEMORY) ? bytes("GPU memory", conf.get(GPU_MEMORY)) : 0,
            count(
                conf, TASKS_PER_GPU, DEFAULT_TASKS_PER_GPU + moreProofs * TASKS_FOR_ONE_MORE_PROOF),
            count(conf, PROOFS_PER_GPU, DEFAULT_PROOFS_PER_GPU + moreProofs),
            threads,
            conf.get(KERNEL_CACHE, null),
            number(conf, BASE_CACHE_PERCENT, MAX_BASE_CACHE_PERCENT, 0, MAX_BASE_CACHE_PERCENT)),
        duration(KEEP_WARM, conf.get(KEEP_WARM, "30s")),
        split(conf.get(SPLIT, "1")),
        duration(STEP_TIMEOUT, conf.get(STEP_TIMEOUT, "30m")),
        number(conf, SHARD_CELLS, MAX_SHARD_CELLS, MIN_SHARD_CELLS, MAX_SHARD_CELLS),
        number(conf, LOG_STACKING_HEIGHT, MAX_LOG_HEIGHT, MIN_LOG_HEIGHT, MAX_LOG_HEIGHT),
        number(conf, MAX_SHARDS, Manifest.MAX_SHARDS, 1, Manifest.MAX_SHARDS),
        conf.get(BRIDGE, null),
        count(conf, PARTITIONS, 0),
        new Settings.ProgramCache(
            conf.get(PROGRAM_CACHE, null),
            bytes("the program cache", conf.get(PROGRAM_CACHE_SIZE, "16g"))));
  }

  /** With a caller's settings, which it adds to {@code conf}. */
  public static Settings of(SparkConf conf, Map<String, String> overrides) {
    overrides.keySet().forEach(SparkSettings::requireKnown);
    overrides.forEach(conf::set);
    return of(conf);
  }

  public static void requireKnown(String key) {
    if (!KEYS.contains(key)) {
      throw new BadInputException(
          "There is no setting %s. Use one of %s.".formatted(key, String.join(", ", KEYS)));
    }
  }

  private static int executorCores(SparkConf conf) {
    return LocalMaster.parse(conf.get("spark.master", ""))
        .map(LocalMaster::cores)
        .orElseGet(() -> count(conf, "spark.executor.cores", 0));
  }

  private static Device device(String name) {
    return Arrays.stream(Device.values())
        .filter(device -> device.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException("'%s' is no device. Use auto, gpu or cpu.".formatted(name)));
  }

  private static int split(String text) {
    if (!List.of("1", "2", "4", "8", "16").contains(text.strip())) {
      throw new BadInputException(
          "A shard cannot be split in '%s'. Use 2, 4, 8 or 16, or 1 to keep it whole."
              .formatted(text));
    }
    return Integer.parseInt(text.strip());
  }

  private static long bytes(String what, String size) {
    String problem = "'%s' is no size of %s. Write it as 11g or 1500m.".formatted(size, what);
    try {
      long bytes = JavaUtils.byteStringAsBytes(size);
      if (bytes < MIN_BYTES) {
        throw new BadInputException(problem);
      }
      return bytes;
    } catch (IllegalArgumentException e) {
      throw new BadInputException(problem, e);
    }
  }

  /** In Spark's notation. A bare number is seconds. */
  public static Duration duration(String name, String text) {
    String problem = "%s is '%s'. Write a time, such as 90s, 30m or 2h.".formatted(name, text);
    try {
      long seconds = JavaUtils.timeStringAsSec(text);
      if (seconds < 1 || seconds > Integer.MAX_VALUE) {
        throw new BadInputException(problem);
      }
      return Duration.ofSeconds(seconds);
    } catch (NumberFormatException e) {
      throw new BadInputException(problem, e);
    }
  }

  private static int count(SparkConf conf, String key, int fallback) {
    return number(conf, key, fallback, 1, MAX_COUNT);
  }

  private static int number(SparkConf conf, String key, int fallback, int least, int most) {
    if (!conf.contains(key)) {
      return fallback;
    }
    int number = NumberUtils.toInt(conf.get(key).strip(), -1);
    if (number < least || number > most) {
      throw new BadInputException(
          "%s is '%s'. Set it to a number from %d to %d."
              .formatted(key, conf.get(key), least, most));
    }
    return number;
  }
}
