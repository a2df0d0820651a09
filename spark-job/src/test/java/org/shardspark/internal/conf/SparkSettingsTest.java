package org.shardspark.internal.conf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.settings.DeviceSettings;
import org.shardspark.internal.settings.Settings;

class SparkSettingsTest {
  @Test
  void readsEverySetting() {
    SparkConf conf =
        new SparkConf(false)
            .set(Settings.DEVICE, "GPU")
            .set(Settings.GPU_MEMORY, "11g")
            .set(Settings.TASKS_PER_GPU, "3")
            .set(Settings.PROOFS_PER_GPU, "1")
            .set(Settings.CPU_THREADS, " 5 ")
            .set(Settings.KERNEL_CACHE, "/cache")
            .set(Settings.KEEP_WARM, "1h")
            .set(Settings.STEP_TIMEOUT, "2m")
            .set(Settings.SHARD_CELLS, "5000000")
            .set(Settings.MAX_SHARDS, "9")
            .set(Settings.SPLIT, "16")
            .set(Settings.BRIDGE, "/bridge")
            .set(Settings.PARTITIONS, "12")
            .set(Settings.PROGRAM_CACHE, "/programs")
            .set(Settings.PROGRAM_CACHE_SIZE, "3g")
            .set(Settings.LOG_STACKING_HEIGHT, "20")
            .set(Settings.BASE_CACHE_PERCENT, "0");

    assertThat(SparkSettings.of(conf))
        .isEqualTo(
            new Settings(
                Settings.Device.GPU,
                new DeviceSettings(11L << 30, 3, 1, 5, "/cache", 0),
                Duration.ofHours(1),
                16,
                Duration.ofMinutes(2),
                5_000_000,
                20,
                9,
                "/bridge",
                12,
                new Settings.ProgramCache("/programs", 3L << 30)));
  }

  @ParameterizedTest
  @CsvSource({"local[4], 6, 2", "local[16], 8, 3", "yarn, 6, 2"})
  void anExecutorWithManyCoresProvesMoreAtOnce(String master, int tasks, int proofs) {
    DeviceSettings device = SparkSettings.of(new SparkConf(false).setMaster(master)).ofDevice();

    assertThat(List.of(device.tasksPerGpu(), device.proofsPerGpu())).containsExactly(tasks, proofs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"local|1", "local[*]|0", "local[3, 2]|3", "local-cluster[2,5,1024]|5", "yarn|7"})
  void aProofOnTheCpuTakesTheExecutorsCores(String master, int threads) {
    SparkConf conf = new SparkConf(false).setMaster(master).set("spark.executor.cores", "7");

    assertThat(SparkSettings.of(conf).ofDevice().cpuThreads()).isEqualTo(threads);
  }

  @ParameterizedTest
  @CsvSource({
    "device, cuda, 'cuda'' is no device'",
    "gpuMemory, 11, Write it as 11g",
    "gpuMemory, 1.5g, Write it as 11g",
    "gpuMemory, -1g, Write it as 11g",
    "tasksPerGpu, 0, a number from 1",
    "cpuThreads, many, a number from 1",
    "stepTimeout, 0, such as 90s",
    "stepTimeout, soon, such as 90s",
    "shardCells, 1000, a number from 4194304",
    "gpumemory, 11g, There is no setting spark.shardspark.gpumemory"
  })
  void refusesAWrongSetting(String name, String value, String message) {
    SparkConf conf = new SparkConf(false).set(Settings.PREFIX + name, value);

    assertThatThrownBy(() -> SparkSettings.of(conf))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }
}
