package org.shardspark.internal.executor;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.shardspark.internal.backend.Resource;

/** Waits that end in an unchecked exception when Spark kills the task. */
final class Waits {
  private Waits() {}

  static <V> V result(Future<V> future) {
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

  /** The caller closes the result to give the permit back. */
  static Resource permit(Semaphore semaphore) {
    try {
      semaphore.acquire();
      return semaphore::release;
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  private static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("The task was interrupted.");
  }
}
