package org.shardspark.internal.request;

import java.util.List;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.node.ProveLeaf;
import org.shardspark.internal.node.ProveNode;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;

/**
 * Gives a program's tree its leaves. Those of the precompile shards come first, then those of the
 * proofs that the guest verifies, and then the rest, so none has a place until the program halts.
 */
final class Leaves implements Feed {
  private final Compressing tree;
  private final Node<Halt> halt;
  private final Recursion.Claims claims;

  Leaves(Compressing tree, Node<Halt> halt, List<DeferredProof> proofs) {
    this.tree = tree;
    this.halt = halt;
    this.claims = claimsOf(proofs);
    for (int i = 0; i < proofs.size(); i++) {
      int index = i;
      tree.prove(tree.items().deferred(proofs.get(i), claimsOf(proofs.subList(0, i))))
          .then(leaf -> halt.then(end -> tree.place(end.precompileShards() + index, leaf)));
    }
  }

  static Recursion.Claims claimsOf(List<DeferredProof> proofs) {
    return new Recursion.Claims(proofs.size(), DeferredProof.digestOf(proofs));
  }

  @Override
  public Node<Proved> prove(Graph graph, ProveShard shard, ShardName cut) {
    ProveNode leaf = tree.items().leaf(cut, shard.place().target(), claims);
    Node<ProveLeaf.Receipts> receipts = graph.add(new ProveLeaf(shard, leaf));
    receipts.then(
        both -> {
          ProofPlace.Target file = tree.proved(leaf, both.leaf());
          halt.then(end -> tree.place(position(cut, end), file));
        });
    return receipts.map(both -> new Proved(shard.place(), both.shard()));
  }

  private int position(ShardName cut, Halt end) {
    int number = end.number(cut.kind(), cut.index());
    return number < end.precompileShards() ? number : number + claims.count();
  }
}
