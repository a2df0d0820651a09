package org.shardspark.internal.executor;

import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.shardspark.internal.device.DeviceChoice;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.HostException;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.Watchdog;
import org.slf4j.LoggerFactory;

/**
 * Runs a task under its deadlines, and sorts its failures into those that Spark retries and the
 * rest.
 */
public final class Tasks {
  /** Shutdown hooks may wait for a device that no longer answers. */
  private static final Executor WHEN_EXIT_HANGS =
      CompletableFuture.delayedExecutor(30, TimeUnit.SECONDS);

  /** Spark's code for an executor that an uncaught error has ended. */
  private static final int EXECUTOR_FAILED = 50;

  private Tasks() {}

  /** {@code turn} spreads a local master's tasks over its cards. */
  public static DeviceChoice choose(
      Settings settings, TaskContext task, int turn, Watchdog watchdog) {
    try {
      return watchdog.step("open", () -> ExecutorState.choose(settings, task, turn));
    } catch (DeviceException unusable) {
      // Another executor may have a card that works.
      throw ExecutorState.isDriver() ? new NoDevice(unusable) : unusable;
    }
  }

  /** {@code failed} makes the result of a failure that no retry cures. */
  public static <T> T attempt(
      String subject,
      Settings settings,
      TaskContext task,
      Function<Watchdog, T> work,
      Function<Failure, T> failed) {
    Watchdog watchdog = new Watchdog(settings.stepTimeout());
    try {
      return watchdog.run(
          task::isInterrupted,
          () -> {
            TaskContext$.MODULE$.setTaskContext(task);
            return work.apply(watchdog);
          });
    } catch (BadInputException | InvalidException | HostException | NoDevice e) {
      return failed.apply(forGood(subject, e));
    } catch (DeviceException e) {
      if (!e.deviceLost()) {
        throw retry(subject, e);
      }
      return failed.apply(giveUpJvm(subject, e));
    } catch (UncheckedIOException e) {
      // Spark retries at once, so a short outage would use up every attempt.
      Waits.backOff(task.attemptNumber());
      throw retry(subject, e);
    } catch (RuntimeException | OutOfMemoryError e) {
      throw retry(subject, e);
    } finally {
      // Whoever cancels a job wants the card back now. But a split's members are also killed when
      // one of them fails, and the next attempt needs their devices.
      if (task.isInterrupted() && !(task instanceof BarrierTaskContext)) {
        ExecutorState.WARM.devices().closeIdle();
      }
    }
  }

  /** An executor ends, so that Spark starts another. A driver's JVM is the user's, and stays. */
  private static Failure giveUpJvm(String subject, DeviceException lost) {
    if (ExecutorState.isDriver()) {
      ExecutorState.WARM.devices().abandonAll();
      String remedy = " The device is lost to this JVM; run again in a new one to resume.";
      return forGood(subject, new SystemException(Failure.sentence(lost) + remedy, lost));
    }
    WHEN_EXIT_HANGS.execute(() -> Runtime.getRuntime().halt(EXECUTOR_FAILED));
    throw new DeviceLostError(Failure.of(lost).in(subject).message(), lost);
  }

  private static Failure forGood(String subject, RuntimeException cause) {
    LoggerFactory.getLogger(Tasks.class).info("{} failed for good", subject, cause);
    return Failure.of(cause);
  }

  /** Without the cause of a lack of memory, on seeing which Spark would end the JVM. */
  private static SystemException retry(String subject, Throwable cause) {
    return new SystemException(
        Failure.of(cause).in(subject).message(), cause instanceof Error ? null : cause);
  }

  /** The driver is the only executor, and cannot use the device that was asked for. */
  private static final class NoDevice extends DeviceException {
    private static final long serialVersionUID = 1;

    NoDevice(DeviceException cause) {
      super(Failure.sentence(cause), false, cause);
    }
  }

  /** Spark reports a task that throws such an error, then ends the executor and starts another. */
  private static final class DeviceLostError extends VirtualMachineError {
    private static final long serialVersionUID = 1;

    DeviceLostError(String message, Throwable cause) {
      super(message, cause);
    }
  }
}
