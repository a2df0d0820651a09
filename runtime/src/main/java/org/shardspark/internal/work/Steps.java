package org.shardspark.internal.work;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The steps of one attempt at an item. Each has a deadline, and the manifest gets their times.
 *
 * @param killed a scheduler may only flag what it kills, such as the slower of two attempts
 */
public record Steps(
    BooleanSupplier killed, int earlierAttempts, Watchdog watchdog, Timeline timeline) {
  public <T> T timed(String name, Supplier<T> work) {
    return untimed(name, () -> timeline.step(name, work));
  }

  /** A timed step on another thread, which the task awaits before its next timed one. */
  public <T> T aside(String name, Supplier<T> work) {
    return timeline.step(name, work);
  }

  public <T> T untimed(String name, Supplier<T> work) {
    if (killed.getAsBoolean()) {
      throw new CancellationException("The task was killed.");
    }
    return watchdog.step(name, work);
  }

  /** A timed step that may take {@code limits} times as long as any other. */
  public <T> T slow(String name, int limits, Supplier<T> work) {
    return timed(
        name,
        () -> {
          watchdog.begin(name, limits);
          return work.get();
        });
  }

  public void run(String name, Runnable work) {
    Runnable unused =
        untimed(
            name,
            () -> {
              work.run();
              return work;
            });
  }
}
