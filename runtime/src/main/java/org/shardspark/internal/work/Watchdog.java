package org.shardspark.internal.work;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;

/**
 * Runs a task's work on a thread of its own, and holds each step of it to a deadline. Waiting for a
 * turn is no step: the task that has the turn has a deadline.
 */
public final class Watchdog {
  /** How long interrupted work has to let go of what it holds. */
  private static final Duration GRACE = Duration.ofSeconds(5);

  /** Spark does not interrupt the tasks of a job that is cancelled. It only flags them. */
  private static final Duration POLL = Duration.ofMillis(200);

  private record Step(String name, long startNanos, Duration limit) {
    boolean isLate() {
      return limit.minusNanos(System.nanoTime() - startNanos).isNegative();
    }
  }

  private final Duration limit;
  private volatile @Nullable Step current;

  public Watchdog(Duration limit) {
    this.limit = limit;
  }

  /** A step within another starts the other's clock anew when it ends. */
  public <T> T step(String name, Supplier<T> work) {
    Step outer = current;
    begin(name);
    try {
      return work.get();
    } finally {
      current = outer == null ? null : new Step(outer.name(), System.nanoTime(), outer.limit());
    }
  }

  /** Starts the clock anew, for a long step that has got further. */
  public void begin(String name) {
    begin(name, 1);
  }

  void begin(String name, int limits) {
    current = new Step(name, System.nanoTime(), limit.multipliedBy(limits));
  }

  /**
   * Work that is late is interrupted. If it then ends, the task can be retried. If it does not, it
   * keeps its device, which is lost to this JVM.
   */
  public <T> T run(BooleanSupplier killed, Supplier<T> work) {
    FutureTask<T> result = new FutureTask<>(work::get);
    Thread worker = new DaemonThreads("shardspark-task").newThread(result);
    worker.start();
    try {
      Optional<Step> late = awaitEndOrDeadline(worker, killed);
      if (late.isEmpty()) {
        return Waits.result(result);
      }
      worker.interrupt();
      worker.join(GRACE.toMillis());
      throw new DeviceException(
          "The step '%s' has not ended in %d s. If it is only slow, raise %s."
              .formatted(late.get().name(), late.get().limit().toSeconds(), Settings.STEP_TIMEOUT),
          worker.isAlive(),
          null);
    } catch (InterruptedException e) {
      worker.interrupt();
      // The task keeps its slot, and its deadline, for as long as its work goes on.
      awaitKilled(worker);
      throw new CancellationException("The task was killed.");
    }
  }

  private void awaitKilled(Thread worker) {
    try {
      if (awaitEndOrDeadline(worker, () -> false).isPresent()) {
        throw new DeviceException("A task that was killed does not end.", true, null);
      }
    } catch (InterruptedException again) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns the step that is late, if one is. */
  private Optional<Step> awaitEndOrDeadline(Thread worker, BooleanSupplier killed)
      throws InterruptedException {
    while (worker.isAlive()) {
      Step step = current;
      if (step != null && step.isLate()) {
        return Optional.of(step);
      }
      if (killed.getAsBoolean()) {
        throw new InterruptedException();
      }
      worker.join(POLL.toMillis());
    }
    return Optional.empty();
  }
}
