package org.shardspark.internal.system;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.trace.TableShape;

/**
 * How a proof system makes one proof of all shards of one program. Each <em>node</em> of a tree is
 * the proof of a program that verifies a shard or other nodes. A proof that cannot be read or is
 * false is an {@link InvalidException}. Several threads may use it at once.
 */
public interface Recursion {
  /** A node that is yet to be proved: its program, and what that reads. */
  @SuppressWarnings("ArrayRecordComponent")
  record Statement(NodeKind kind, int[] input) {}

  /** How many other proofs a guest has verified so far, and the digest of what they say. */
  record Claims(int count, List<Integer> digest) implements Serializable {}

  /** The most nodes that one joins. */
  int arity();

  /** Throws {@link BadInputException}, with a clause about the shard, if no node can verify it. */
  void requireFit(List<? extends TableShape> preprocessed, List<? extends TableShape> shard);

  /** A shard's leaf, which is the root if its run has nothing else. The claims are the run's. */
  Statement normalize(byte[] shardProof, Claims claims);

  /** The leaf of a proof that the guest has verified. */
  Statement defer(byte[] proof, Claims before);

  Statement join(List<byte[]> children, boolean root);

  NodeKind joinKind(int children);

  /** The steps from the root to the proof that a chain's circuit verifies. */
  List<NodeKind> wrapKinds();

  /** One of those steps, on the result of the one before, or on the compressed proof's file. */
  Statement wrap(NodeKind kind, byte[] before);

  /** Changes when the same kind is compiled to other bytes. */
  String programVersion();

  /** From a bridge's answer, which must stay as it is. */
  NodeProgram load(NodeKind kind, ByteBuffer compiled);

  /**
   * Returns a node's bytes, unverified.
   *
   * @param locate gives a bridge's answer on where a key lies among those that are allowed
   */
  byte[] encode(NodeKind kind, Proof proof, UnaryOperator<byte[]> locate);

  /** Checks a node that programs of this kind make. */
  void verify(NodeKind kind, byte[] node);

  /** The file that the system's own tools load, unverified. */
  byte[] compressedFile(byte[] root, byte[] output);

  void verifyCompressed(byte[] file, Optional<byte[]> output);

  /** The last of {@link #wrapKinds} makes this file. */
  void verifyWrapped(byte[] file, byte[] output);
}
