package org.shardspark.internal.trace;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;

/** A shard's {@link Witness} before it takes any memory. */
public interface WitnessSource {
  /** Known without loading it. */
  List<? extends TableShape> tables();

  /** As {@link Witness#publicValues}, without loading it. */
  List<Integer> publicValues();

  /**
   * Loads it, and asks {@code allocate} once for a buffer of at least so many bytes. The witness is
   * valid for as long as that buffer is.
   */
  Witness read(IntFunction<ByteBuffer> allocate);
}
