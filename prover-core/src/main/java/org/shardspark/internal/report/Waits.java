package org.shardspark.internal.report;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Waits that end in an unchecked exception when Spark kills the task. */
public final class Waits {
  private Waits() {}

  public static <V> V result(Future<V> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw cancelled();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new CompletionException(e);
    }
  }

  public static void permit(Semaphore semaphore) {
    try {
      semaphore.acquire();
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** Half a second after the first failure, and twice as long after each later one, up to 32 s. */
  public static void backOff(int earlierFailures) {
    pause(Duration.ofMillis(500L << Math.min(earlierFailures, 6)));
  }

  /** Polls a condition for as long as {@code patience}, and returns whether it came to hold. */
  public static boolean until(BooleanSupplier condition, Duration patience) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        return false;
      }
      pause(Duration.ofMillis(20));
    }
    return true;
  }

  public static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  /** A cancelled run must clean up too, but clients of storage fail on an interrupted thread. */
  public static void despiteInterrupt(Runnable cleanUp) {
    boolean interrupted = Thread.interrupted();
    try {
      cleanUp.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Gives what has been told to stop as long as {@code patience}, even on a cancelled thread. */
  public static void giveTime(BooleanSupplier hasStopped, Duration patience) {
    despiteInterrupt(
        () -> {
          boolean unused = until(hasStopped, patience);
        });
  }

  /** For a wait that was interrupted. */
  public static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("The task was interrupted.");
  }
}
