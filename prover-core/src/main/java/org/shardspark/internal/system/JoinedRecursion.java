package org.shardspark.internal.system;

import java.util.List;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.trace.TableShape;

/** SP1's kind of tree. Each shard has a leaf of its own, and any neighbours can be joined. */
public non-sealed interface JoinedRecursion extends Recursion {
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

  /** The last of {@link #wrapKinds} makes this file. */
  void verifyWrapped(byte[] file, byte[] output);
}
