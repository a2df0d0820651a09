package org.shardspark.internal.system;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.shardspark.internal.failure.InvalidException;

/**
 * How a proof system makes one proof of all shards of one program. Each <em>node</em> of a tree is
 * the proof of a program that verifies shards or other nodes. A proof that cannot be read or is
 * false is an {@link InvalidException}. Several threads may use it at once.
 */
public sealed interface Recursion permits JoinedRecursion, LayeredRecursion {
  /** A node that is yet to be proved: its program, and what that reads. */
  @SuppressWarnings("ArrayRecordComponent")
  record Statement(NodeKind kind, int[] input) {}

  /** How many other proofs a guest has verified so far, and the digest of what they say. */
  record Claims(int count, List<Integer> digest) implements Serializable {}

  /** Changes when the same kind is compiled to other bytes. */
  String programVersion();

  /** Several kinds may be compiled together, under a name of their own. */
  NodeKind programOf(NodeKind kind);

  /** What a bridge compiles from, beside that name. */
  byte[] source(NodeHost host);

  /** From a bridge's answer, which must stay as it is. */
  NodeProgram load(NodeKind program, ByteBuffer compiled);

  /**
   * Returns a node's bytes, unverified.
   *
   * @param locate gives a bridge's answer on where a key lies among those that are allowed
   */
  byte[] encode(NodeKind kind, Proof proof, UnaryOperator<byte[]> locate);

  /** Checks a node that programs of this kind make. */
  void verify(NodeKind kind, byte[] node, NodeHost host);

  /** That of {@link #compressedFile} in a proof folder. */
  String compressedName();

  /** The file that the system's own tools load, unverified. */
  byte[] compressedFile(byte[] root, byte[] output, NodeHost host);

  void verifyCompressed(byte[] file, Optional<byte[]> output, NodeHost host);

  /**
   * By name, all that a folder gets with that file, in the order of writing.
   *
   * @param isLast whether no later step makes a file for the system's tools
   */
  List<Map.Entry<String, byte[]>> filesWith(byte[] compressed, boolean isLast, NodeHost host);
}
