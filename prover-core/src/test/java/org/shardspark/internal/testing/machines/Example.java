package org.shardspark.internal.testing.machines;

import java.nio.file.Path;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.system.Replayer;
import org.shardspark.internal.trace.PackedTrace;

/** The repository's example: a real shard of SP1's RISC-V machine. */
public final class Example {
  private static final Batch BATCH =
      Batch.open(
          new LocalFolder(Path.of(System.getProperty("shardspark.root"), "examples", "fibonacci")));

  private Example() {}

  public static Batch batch() {
    return BATCH;
  }

  /** For any guest of this machine. */
  public static Replayer replayer(PackedTrace preprocessed) {
    return BATCH.keyedMachine().replayer(BATCH.machineDigest(), preprocessed).orElseThrow();
  }
}
