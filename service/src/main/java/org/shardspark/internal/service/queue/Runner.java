package org.shardspark.internal.service.queue;

import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.service.state.Order;

/** Runs a request on the caller's thread. */
public interface Runner {
  /**
   * Leaves the proof in the archive, or says why no run will make one. It throws if another run
   * might, and when it is interrupted. The next one resumes.
   */
  Outcome run(Order order, Watcher progress);
}
