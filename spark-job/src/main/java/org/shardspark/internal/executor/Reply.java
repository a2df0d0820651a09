package org.shardspark.internal.executor;

import org.jspecify.annotations.Nullable;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.work.Wire;

/**
 * What a task returns to the driver. Spark retries whatever a task throws, so a failure that no
 * retry cures is returned.
 */
public record Reply(String result, @Nullable Failure failure) {
  /** Throws the failure, if there is one. */
  public static <R> R open(String text, Class<R> type) {
    Reply reply = Wire.decode(text, Reply.class);
    if (reply.failure != null) {
      throw reply.failure.toException();
    }
    return Wire.decode(reply.result, type);
  }
}
