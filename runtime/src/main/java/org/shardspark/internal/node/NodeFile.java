package org.shardspark.internal.node;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Worker;

/**
 * A node that waits for its parent: a hash of its statement, and then its proof. Its name gives
 * only its place, so the hash shows whether the proofs below it have been replaced since.
 */
final class NodeFile {
  private NodeFile() {}

  static byte[] of(Recursion.Statement statement, byte[] node) {
    return ByteBuffer.allocate(Integer.BYTES + node.length)
        .putInt(hash(statement))
        .put(node)
        .array();
  }

  static boolean isOf(Recursion.Statement statement, byte[] file) {
    return file.length >= Integer.BYTES && ByteBuffer.wrap(file).getInt() == hash(statement);
  }

  static byte[] nodeIn(byte[] file) {
    return Arrays.copyOfRange(file, Math.min(Integer.BYTES, file.length), file.length);
  }

  static byte[] read(ProofPlace.Target file, Worker worker) {
    return nodeIn(Compression.read(file, worker));
  }

  /** Against accidents only. A node of another statement cannot end in a proof that verifies. */
  private static int hash(Recursion.Statement statement) {
    return Arrays.hashCode(statement.input());
  }
}
