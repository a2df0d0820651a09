package org.shardspark.internal.request;

import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;

/** How a run's shards reach its tree, if it has one. */
interface Feed {
  Feed NO_TREE =
      (graph, shard, cut) -> graph.add(shard).map(receipt -> new Proved(shard.place(), receipt));

  /** A shard's proof, and where it now lies. */
  record Proved(ProofPlace place, ProofReceipt receipt) {}

  /**
   * Adds the shard, with whatever shares its task. {@code cut} is its name before it has a number.
   */
  Node<Proved> prove(Graph graph, ProveShard shard, ShardName cut);
}
