package org.shardspark.internal.system;

import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.shardspark.internal.trace.Witness;

/** What a {@link Recursion} has of its run, and of the executor that it is on. */
public interface NodeHost {
  /** A file that lies beside the program's key. */
  byte[] file(String name);

  /** The one that proves nodes of this kind, from the memory, the disk or a bridge. */
  NodeProgram program(NodeKind kind);

  /**
   * Has a bridge build a node's tables.
   *
   * @param allocate as for {@link NodeProgram#run}
   */
  Witness record(byte[] request, Assembler assembler, IntFunction<ByteBuffer> allocate);
}
