package org.shardspark.internal.system;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.trace.Witness;

/**
 * What a bridge has compiled for one or several kinds of node. Several threads may use it at once.
 */
public interface NodeProgram {
  /**
   * Throws {@link InvalidException} if the program rejects its input.
   *
   * @param allocate is asked once for a buffer, which must last as long as the witness
   */
  Witness run(Recursion.Statement statement, NodeHost host, IntFunction<ByteBuffer> allocate);

  /**
   * Commits to the program, whose columns it reads into a buffer that need not outlast the call.
   */
  ShardProver openProver(NodeKind kind, Backend backend, IntFunction<ByteBuffer> allocate);

  /** An estimate of what it holds beside the buffer that it was loaded from. */
  default long heapBytes() {
    return 0;
  }
}
