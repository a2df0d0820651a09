package org.shardspark.internal.executor;

import org.jspecify.annotations.Nullable;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.work.Wire;

/**
 * What a task returns to the driver. Spark retries whatever a task throws, so a failure that no
 * retry cures is returned.
 */
public record Reply(String result, @Nullable Failure failure, ExecutorState.Status executor) {
  public static Reply decode(String text) {
    return Wire.decode(text, Reply.class);
  }

  /** Throws the failure, if there is one. */
  public <R> R open(Class<R> type) {
    if (failure != null) {
      throw failure.toException();
    }
    return Wire.decode(result, type);
  }
}
