package org.shardspark.internal.request;

import java.io.Serializable;
import java.util.List;
import org.shardspark.internal.node.Children;
import org.shardspark.internal.node.Compression;
import org.shardspark.internal.node.ProveNode;
import org.shardspark.internal.node.Tree;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.Recursion;

/** Makes the items of one run's nodes. A wave takes it to its executors. */
record NodeItems(Compression compression, Unnumbered unnumbered) implements Serializable {
  ProveNode leaf(ShardName shard, ProofPlace.Target proof, Recursion.Claims claims) {
    return item("The leaf of shard " + shard, "leaf-" + shard, new Children.Shard(proof, claims));
  }

  /** Of a proof that lies under its number, in a run that verifies no others. */
  ProveNode leaf(int shard) {
    ProofPlace.Target proof = new ProofPlace.Numbered(unnumbered.writer(), shard);
    return leaf(ShardName.numbered(shard), proof, Leaves.claimsOf(List.of()));
  }

  ProveNode deferred(DeferredProof proof, Recursion.Claims before) {
    return item(
        "The leaf of the guest's proof " + (before.count() + 1),
        "deferred-" + before.count(),
        new Children.Deferred(proof, before));
  }

  ProveNode join(Tree tree, List<ProofPlace.Target> children, boolean root) {
    int last = tree.first() + tree.leaves() - 1;
    return item(
        "The join of leaves " + tree.first() + " to " + last,
        "join-" + tree.first() + "-" + last,
        new Children.Nodes(children, root));
  }

  private ProveNode item(String name, String file, Children children) {
    return new ProveNode(name, compression, children, unnumbered.placeOf(file + ".node"));
  }
}
