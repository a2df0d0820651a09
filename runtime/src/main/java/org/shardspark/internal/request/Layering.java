package org.shardspark.internal.request;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.node.LayerPlan;
import org.shardspark.internal.node.ProveFirstShard;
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
    this.plan = new LayerPlan(recursion::arity, this::add);
  }

  @Override
  public Node<Proved> prove(Graph graph, ProveShard shard, ShardName cut) {
    plan.grow(cut.index() + 1);
    if (cut.index() > 0) {
      return graph.add(shard).map(receipt -> placed(cut, shard, receipt));
    }
    ProveFirstShard first = tree.items().first(shard);
    return graph
        .add(first)
        .map(
            receipts -> {
              if (receipts.nodes().isEmpty()) {
                return placed(cut, shard, receipts.shard());
              }
              ProofPlace numbered = new ProofPlace(new ProofPlace.Numbered(first.out(), 0), null);
              // After the shard's own line.
              graph.post(() -> tree.climbed(new LayerPlan.Span(0, 0, 0), receipts.nodes()));
              return new Proved(numbered, receipts.shard());
            });
  }

  /** For a proof that is verified. */
  void place(int shard, ProofPlace.Target proof) {
    fileOf(LayerPlan.Span.ofShard(shard)).complete(proof);
  }

  /** Once the run's output and the number of its shards are known. */
  void finish(Graph graph, int shards) {
    LayerPlan.Parent top = plan.finish(shards);
    childrenOf(top)
        .then(
            children ->
                graph
                    .add(tree.items().root(top.span(), children))
                    .then(receipts -> tree.climbed(top.span(), receipts.nodes())));
  }

  private Proved placed(ShardName cut, ProveShard shard, ProofReceipt receipt) {
    place(cut.index(), shard.place().target());
    return new Proved(shard.place(), receipt);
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
