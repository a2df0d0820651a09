package org.shardspark.internal.request;

import java.io.Serializable;
import java.util.List;
import org.shardspark.internal.node.Children;
import org.shardspark.internal.node.Compression;
import org.shardspark.internal.node.LayerPlan;
import org.shardspark.internal.node.ProveFirstShard;
import org.shardspark.internal.node.ProveNode;
import org.shardspark.internal.node.ProveRoot;
import org.shardspark.internal.node.Tree;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.shard.ProveShard;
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

  ProveFirstShard first(ProveShard shard) {
    return new ProveFirstShard(shard, compression, unnumbered.writer());
  }

  ProveNode inLayer(LayerPlan.Span span, List<ProofPlace.Target> children) {
    String file = "layer-%s-%s-%s".formatted(span.layer(), span.first(), span.last());
    return item(nameOf(span, false), file, childrenOf(span, children));
  }

  ProveRoot root(LayerPlan.Span top, List<ProofPlace.Target> children) {
    return new ProveRoot(
        nameOf(top, true),
        compression,
        top.layer(),
        childrenOf(top, children),
        unnumbered.writer());
  }

  static String nameOf(LayerPlan.Span span, boolean isRoot) {
    return (isRoot ? "The root" : "Layer " + span.layer()) + " over " + shardsOf(span);
  }

  private Children childrenOf(LayerPlan.Span span, List<ProofPlace.Target> files) {
    return span.layer() == 0
        ? new Children.Shards(files, unnumbered.writer(), span.first())
        : new Children.Layer(span.layer(), files);
  }

  private static String shardsOf(LayerPlan.Span span) {
    return span.first() == span.last()
        ? "shard " + span.first()
        : "shards " + span.first() + " to " + span.last();
  }

  private ProveNode item(String name, String file, Children children) {
    return new ProveNode(name, compression, children, unnumbered.placeOf(file + ".node"));
  }
}
