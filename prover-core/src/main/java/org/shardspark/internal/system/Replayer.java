package org.shardspark.internal.system;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.WitnessSource;

/** Makes the witnesses of one program from its checkpoints. Several threads may use it at once. */
public interface Replayer {
  /**
   * Checks the shard's shape, and leaves the replay to {@link WitnessSource#read}. Both throw
   * {@link BadInputException} for bad bytes.
   *
   * @param checkpoint from its position to its limit, which must not change while the source is in
   *     use. The witness does not need it.
   * @param filler gives the tables of the named chips, which have no row program. Reading calls it
   *     first, if the shard has such chips. The witness keeps its result.
   */
  WitnessSource shard(ByteBuffer checkpoint, Function<List<String>, PackedTrace> filler);

  /** No shard of so many cells asks for a larger buffer. */
  long bufferBytes(long cells);
}
