package org.shardspark.internal.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.device.Device;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.device.DeviceKey;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.gpu.GpuInfo;
import org.shardspark.internal.gpu.Gpus;
import org.shardspark.internal.host.VectorModule;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;

/** What {@code doctor} learns of one executor. {@code problem} is null if it can prove. */
public record Checkup(String executor, List<String> findings, @Nullable String problem) {
  /** What a shard of SP1's full size takes under a budget, with the context. */
  private static final long FULL_SHARD_BYTES = 11L << 30;

  /** Runs in a task. */
  public static Checkup of(Settings settings, TaskContext task) {
    List<String> findings = new ArrayList<>(describeJvm());
    try {
      DeviceChoice choice;
      try {
        choice = ExecutorState.choose(settings, task, task.partitionId());
      } finally {
        // After the choice, which can decide which cards CUDA shows.
        if (settings.device() != Settings.Device.CPU) {
          findings.addAll(describeCards());
        }
      }
      findings.add(choice.sentence("It"));
      choice.gpu().flatMap(card -> adviseOnMemory(card, settings)).ifPresent(findings::add);
      findings.add(prove(DeviceKey.of(choice, settings), settings.keepWarm()));
      return new Checkup(ExecutorState.describe(), findings, null);
    } catch (RuntimeException e) {
      return new Checkup(ExecutorState.describe(), findings, Failure.of(e).message());
    }
  }

  private static List<String> describeJvm() {
    boolean vectors = VectorModule.isPresent();
    return List.of(
        "Java %s, %s the Vector API, %s, a heap of %s"
            .formatted(
                Runtime.version(),
                vectors ? "with" : "without",
                Words.count(Runtime.getRuntime().availableProcessors(), "processor"),
                Words.bytes(Runtime.getRuntime().maxMemory())),
        "Spark " + org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  private static List<String> describeCards() {
    return Stream.concat(
            Stream.of("Built %s GPU kernels".formatted(Gpus.kernelsBuilt() ? "with" : "without")),
            Gpus.visible().stream().map(Checkup::describe))
        .toList();
  }

  private static String describe(GpuInfo card) {
    return "GPU %d: %s, %s, compute capability %d.%d, driver for CUDA %s"
        .formatted(
            card.ordinal(),
            card.name(),
            Words.bytes(card.memoryBytes()),
            card.computeMajor(),
            card.computeMinor(),
            card.cudaVersion());
  }

  private static Optional<String> adviseOnMemory(GpuInfo card, Settings settings) {
    long budget = settings.ofDevice().gpuMemoryBytes();
    long bytes = budget > 0 ? Math.min(budget, card.memoryBytes()) : card.memoryBytes();
    return bytes >= FULL_SHARD_BYTES
        ? Optional.empty()
        : Optional.of(
            "%s may be too little for a full shard, which is safe in %s. If so, lower %s."
                .formatted(
                    Words.bytes(bytes), Words.bytes(FULL_SHARD_BYTES), Settings.SHARD_CELLS));
  }

  @SuppressWarnings("try")
  private static String prove(DeviceKey key, Duration keepWarm) {
    try (Lease<Device> device = ExecutorState.WARM.devices().lease(key, keepWarm);
        Resource turn = device.get().takeTurn()) {
      SelfTest.run(device.get().backend());
      return "A small proof on %s was verified.".formatted(device.get().backend().describe());
    }
  }
}
