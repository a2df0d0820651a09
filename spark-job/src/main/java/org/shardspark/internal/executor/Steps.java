package org.shardspark.internal.executor;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;

/** The steps of one attempt at a shard. Each has a deadline, and the manifest gets their times. */
record Steps(TaskContext task, int earlierAttempts, Watchdog watchdog, Timeline timeline) {
  <T> T timed(String name, Supplier<T> work) {
    return untimed(name, () -> timeline.step(name, work));
  }

  /** Spark may only flag a task that it kills, such as the slower of two attempts. */
  <T> T untimed(String name, Supplier<T> work) {
    if (task.isInterrupted()) {
      throw new CancellationException("The task was killed.");
    }
    return watchdog.step(name, work);
  }
}
