package org.shardspark.internal.system;

import java.util.List;

/**
 * OpenVM's kind of tree. A node of layer 0 verifies neighbouring shards, and any other verifies
 * neighbours of the layer just below it.
 */
public non-sealed interface LayeredRecursion extends Recursion {
  /** The most children of a node in a layer. */
  int arity(int layer);

  /** Even one shard has a node in each layer up to this. */
  int lowestRoot();

  NodeKind kind(int layer);

  /** Whether a shard with these public values is its run's last. */
  boolean endsRun(List<Integer> publicValues);

  /** Nothing checks the children, but a node over a false one has no proof that verifies. */
  Statement over(int layer, List<byte[]> children);
}
