package org.shardspark.internal.node;

import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.work.SplitWork;
import org.shardspark.internal.work.Worker;

/** A shard and then its leaf, in one task, so that no scheduling lies between the two. */
public record ProveLeaf(ProveShard shard, ProveNode leaf) implements SplitWork<ProveLeaf.Receipts> {
  public record Receipts(ProofReceipt shard, NodeReceipt leaf) {}

  @Override
  public String name() {
    return shard.name();
  }

  @Override
  public Class<Receipts> resultType() {
    return Receipts.class;
  }

  @Override
  public Receipts run(Worker worker) {
    return new Receipts(shard.run(worker), leaf.run(worker));
  }

  @Override
  public void help(Worker worker) {
    shard.help(worker);
  }
}
