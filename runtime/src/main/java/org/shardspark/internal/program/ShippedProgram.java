package org.shardspark.internal.program;

import java.io.Serializable;
import java.net.URI;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bridge.Bridge;
import org.shardspark.internal.bridge.BridgeKey;
import org.shardspark.internal.bridge.GuestFile;
import org.shardspark.internal.bridge.VmConfig;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.pool.Lease;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.warm.Warm;
import org.shardspark.internal.work.Worker;

/**
 * A program and its bridge, as every executor can reach them.
 *
 * @param bridge its name among the files that the scheduler ships, or its absolute path if the
 *     driver is the only executor
 * @param digest as {@link Guest#programDigest}
 * @param elfName what messages call the program
 * @param work the run's private folder, which holds the program, its setup and its checkpoints
 */
public record ShippedProgram(
    String system,
    String bridge,
    String digest,
    String elfName,
    @Nullable VmConfig config,
    URI work)
    implements Serializable {
  static final String ELF = "program.elf";

  HadoopFolder folder(Configuration hadoop) {
    return HadoopFolder.at(work, hadoop).ownerOnly();
  }

  public static FolderReader files(HadoopFolder work) {
    return new FolderReader(work, "Run again, and the program is executed anew.");
  }

  BridgeKey key(Worker worker) {
    return new ShippedBridge(system, bridge).key(worker, digest);
  }

  /** Lends a process on each call, at once, even after the worker's attempt has ended. */
  Supplier<Lease<Bridge>> bridges(Worker worker) {
    BridgeKey key = key(worker);
    GuestFile elf = new GuestFile(folder(worker.hadoop()), ELF, elfName);
    Warm warm = worker.warm();
    return () -> warm.bridge(key, () -> Bridge.start(key, elf, config));
  }
}
