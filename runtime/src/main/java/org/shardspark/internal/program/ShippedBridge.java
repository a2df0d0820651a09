package org.shardspark.internal.program;

import java.io.Serializable;
import java.nio.file.Path;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.work.Worker;

/**
 * A proof system's bridge, as every executor can reach it.
 *
 * @param file its name among the files that the scheduler ships, or its absolute path if the driver
 *     is the only executor
 */
public record ShippedBridge(String system, String file) implements Serializable {
  /** Lends a process that has no program. */
  public Lease<Bridge> lease(Worker worker) {
    return lease(worker, "");
  }

  /** Lends a process that has no program, and has served only this purpose. */
  public Lease<Bridge> lease(Worker worker, String purpose) {
    BridgeKey key = key(worker, purpose);
    return worker.warm().bridge(key, () -> Bridge.start(key));
  }

  BridgeKey key(Worker worker, String subject) {
    Path local = Path.of(file).isAbsolute() ? Path.of(file) : worker.shipped(file);
    return BridgeKey.of(local, system, subject, worker.settings());
  }
}
