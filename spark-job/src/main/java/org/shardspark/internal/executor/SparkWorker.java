package org.shardspark.internal.executor;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.warm.Warm;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Worker;

/** A task, as its item sees it. */
final class SparkWorker implements Worker {
  /** Counts the tasks that have wanted a device. */
  private static final AtomicInteger TURNS = new AtomicInteger();

  private final Envelope envelope;
  private final TaskContext task;
  private final Reducer members;
  private final Steps steps;
  private @Nullable DeviceChoice device;

  SparkWorker(Envelope envelope, TaskContext task, Optional<Gang> gang, Steps steps) {
    this.envelope = envelope;
    this.task = task;
    this.members =
        gang.<Reducer>map(others -> others.join(envelope.settings(), task)).orElse(Reducer.ALONE);
    this.steps = steps;
  }

  @Override
  public Settings settings() {
    return envelope.settings();
  }

  @Override
  public Configuration hadoop() {
    return envelope.hadoop().value().value();
  }

  @Override
  public Steps steps() {
    return steps;
  }

  @Override
  public Warm warm() {
    return ExecutorState.WARM;
  }

  @Override
  public DeviceChoice device() {
    if (device == null) {
      device =
          Tasks.choose(
              settings(), task, TURNS.getAndIncrement() & Integer.MAX_VALUE, steps.watchdog());
    }
    return device;
  }

  @Override
  public Reducer members() {
    return members;
  }

  @Override
  public String executorId() {
    return ExecutorState.executorId();
  }

  @Override
  public String describe() {
    return ExecutorState.describe();
  }

  @Override
  public Path shipped(String name) {
    return Path.of(SparkFiles.get(name));
  }

  @Override
  public ToLongFunction<String> mailbox(String name) {
    Function<String, Object> driver = DriverRpc.connect(name, settings().stepTimeout());
    return message -> (Long) driver.apply(message);
  }
}
