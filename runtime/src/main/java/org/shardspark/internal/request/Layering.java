package org.shardspark.internal.request;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.node.LayerPlan;
import org.shardspark.internal.node.ProveRoot;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;

/**
 * Proves a {@link LayerPlan}, each node as soon as its children exist. Its shards are all of one
 * kind, so each has its place from the start.
 */
final class Layering implements Feed {
  private final Compressing tree;
  private final LayerPlan plan;
  private final Map<LayerPlan.Span, Node<ProofPlace.Target>> files = new HashMap<>();

  Layering(Compressing tree, LayeredRecursion recursion) {
    this.tree = tree;
    this.plan = new LayerPlan(recursion::arity, recursion.lowestRoot(), this::add);
  }

  @Override
  public Node<ProofReceipt> prove(Graph graph, ProveShard shard, ShardName cut) {
    plan.grow(cut.index() + 1);
    Node<ProofReceipt> receipt = graph.add(shard);
    receipt.then(verified -> place(cut.index(), shard.place().target()));
    return receipt;
  }

  /** For a proof that is verified. */
  void place(int shard, ProofPlace.Target proof) {
    fileOf(LayerPlan.Span.ofShard(shard)).complete(proof);
  }

  /** Once the run's output and the number of its shards are known. */
  Node<ProveRoot> finish(int shards) {
    LayerPlan.Parent root = plan.finish(shards);
    return childrenOf(root).map(children -> tree.items().root(root.span(), children));
  }

  private void add(LayerPlan.Parent parent) {
    childrenOf(parent)
        .map(children -> tree.items().inLayer(parent.span(), children))
        .then(item -> tree.prove(item).then(fileOf(parent.span())::complete));
  }

  private Node<List<ProofPlace.Target>> childrenOf(LayerPlan.Parent parent) {
    return Node.all(parent.children().stream().map(this::fileOf).toList());
  }

  private Node<ProofPlace.Target> fileOf(LayerPlan.Span span) {
    return files.computeIfAbsent(span, absent -> new Node<>());
  }
}
