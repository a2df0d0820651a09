package org.shardspark.internal.request;

import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;

/** How a run's shards reach its tree. */
interface Feed {
  /**
   * Adds the shard, with whatever shares its task. {@code cut} is its name before it has a number.
   */
  Node<ProofReceipt> prove(Graph graph, ProveShard shard, ShardName cut);
}
