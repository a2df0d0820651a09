package org.shardspark.internal.request;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.bridge.CircuitKey;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.gnark.CheckCircuits;
import org.shardspark.internal.gnark.Circuits;
import org.shardspark.internal.gnark.ProveWithGnark;
import org.shardspark.internal.node.Compression;
import org.shardspark.internal.node.FindCompressed;
import org.shardspark.internal.node.LayerPlan;
import org.shardspark.internal.node.LoadProgram;
import org.shardspark.internal.node.NodeReceipt;
import org.shardspark.internal.node.ProveNode;
import org.shardspark.internal.node.Seal;
import org.shardspark.internal.node.Tree;
import org.shardspark.internal.node.Wrap;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.JoinedRecursion;
import org.shardspark.internal.system.KeyedMachine;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.system.NodeKind;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.Recursion;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;

/**
 * The part of a request's graph that makes one proof of its shards: the joins of its {@link Tree}
 * or the nodes of its {@link Layering}, each as soon as its children exist, and then the steps that
 * its goal adds.
 */
final class Compressing {
  private final Compression compression;
  private final Recursion recursion;
  private final Goal goal;
  private final OutputFolder out;
  private final NodeItems items;
  private final Graph graph;
  private final Progress progress;
  private final Map<Integer, Node<ProofPlace.Target>> leaves = new HashMap<>();
  private final Optional<Layering> layering;
  private final Node<Boolean> needsLeaves = new Node<>();
  private final Node<Boolean> done = new Node<>();

  Compressing(
      Compression compression,
      Goal goal,
      OutputFolder out,
      Unnumbered unnumbered,
      Graph graph,
      Progress progress,
      Recursion recursion) {
    this.compression = compression;
    this.recursion = recursion;
    this.goal = goal;
    this.out = out;
    this.items = new NodeItems(compression, unnumbered);
    this.graph = graph;
    this.progress = progress;
    if (recursion instanceof LayeredRecursion layered) {
      this.layering = Optional.of(new Layering(this, layered));
      load(recursion.programOf(layered.kind(0)));
    } else {
      this.layering = Optional.empty();
    }
    Node<Boolean> kept =
        out.folder().has(recursion.compressedName())
            ? graph.add(new FindCompressed(compression, out.writer()))
            : Node.of(false);
    checkCircuits().then(checked -> kept.then(found -> needsLeaves.complete(!found)));
  }

  /** Throws {@link BadInputException} unless the machine is a zkVM's that has recursion. */
  static Recursion recursionOf(KeyedMachine machine, String machineDigest, HadoopFolder source) {
    return machine
        .keyRules(machineDigest)
        .programKey()
        .flatMap(known -> source.read(FileNames.KEY, ProofSystem.MAX_KEY_BYTES))
        .flatMap(key -> machine.system().recursion(machineDigest, key))
        .orElseThrow(
            () ->
                new BadInputException(
                    "Only the proofs of SP1's and OpenVM's programs can be compressed, and %s has another machine. Use --mode core."
                        .formatted(source)));
  }

  static BadInputException lackOfOutput(Object subject) {
    return new BadInputException(
        "%s has no output whose hash the guest has committed to, and SP1's SDK accepts no proof without one. Use --mode core."
            .formatted(subject));
  }

  /** Nothing is proved before this is known. There are none if an earlier run's result is kept. */
  Node<Boolean> needsLeaves() {
    return needsLeaves;
  }

  /** Completes once the goal's files are in the folder. */
  Node<Boolean> done() {
    return done;
  }

  /** Of a tree whose leaves take several shards each, and so share no shard's task. */
  Optional<Layering> layering() {
    return layering;
  }

  NodeItems items() {
    return items;
  }

  Node<ProofPlace.Target> prove(ProveNode item) {
    return graph.add(item).map(receipt -> proved(item, receipt));
  }

  ProofPlace.Target proved(ProveNode item, NodeReceipt receipt) {
    progress.made(item.name(), receipt);
    return item.place().target();
  }

  /** Puts a leaf's file in its place among all. */
  void place(int position, ProofPlace.Target leaf) {
    leafAt(position).complete(leaf);
  }

  /** Once the run's output and the number of its shards and given proofs are known. */
  void plan(int count) {
    needsLeaves.then(
        needed -> {
          if (!needed) {
            seal(null);
          } else if (recursion instanceof JoinedRecursion joined) {
            Tree tree = Tree.of(count, joined.arity());
            tree.arities().mapToObj(joined::joinKind).forEach(this::load);
            join(tree, count).then(this::seal);
          } else {
            layering.orElseThrow().finish(graph, count);
          }
          if (goal.wraps() && !out.folder().has(FileNames.WRAP)) {
            ((JoinedRecursion) recursion).wrapKinds().forEach(this::load);
          }
        });
  }

  /** One task has proved the nodes from this one up, and has left the compressed proof. */
  void climbed(LayerPlan.Span lowest, List<NodeReceipt> nodes) {
    for (int above = 0; above < nodes.size(); above++) {
      var span = new LayerPlan.Span(lowest.layer() + above, lowest.first(), lowest.last());
      progress.made(NodeItems.nameOf(span, above == nodes.size() - 1), nodes.get(above));
    }
    done.complete(true);
  }

  private Node<?> checkCircuits() {
    return goal.gnark()
        .<Node<?>>map(
            circuits -> {
              Node<CircuitKey> key = graph.add(new CheckCircuits(compression.bridge(), circuits));
              key.then(found -> circuits.warning(found).ifPresent(progress::say));
              return key;
            })
        .orElseGet(() -> Node.of(true));
  }

  private void load(NodeKind kind) {
    Node<Boolean> unused = graph.add(new LoadProgram(compression, kind));
  }

  private Node<ProofPlace.Target> join(Tree tree, int leafCount) {
    if (tree.children().isEmpty()) {
      return leafAt(tree.first());
    }
    Node<ProofPlace.Target> joined = new Node<>();
    Node.all(tree.children().stream().map(child -> join(child, leafCount)).toList())
        .map(files -> items.join(tree, files, tree.leaves() == leafCount))
        .then(item -> prove(item).then(joined::complete));
    return joined;
  }

  private void seal(ProofPlace.@Nullable Target root) {
    graph
        .add(new Seal(compression, root, out.writer(), goal.gnark().isEmpty()))
        .then(goal.wraps() ? written -> wrap() : done::complete);
  }

  private void wrap() {
    Wrap item = new Wrap(compression, out.writer());
    graph
        .add(item)
        .then(
            receipt -> {
              progress.made(item.name(), receipt);
              goal.gnark().ifPresentOrElse(this::handOver, () -> done.complete(true));
            });
  }

  private void handOver(Circuits circuits) {
    progress.say("Handing the wrap to gnark.");
    graph
        .add(new ProveWithGnark(compression.bridge(), circuits, out.writer()))
        .then(key -> done.complete(true));
  }

  private Node<ProofPlace.Target> leafAt(int position) {
    return leaves.computeIfAbsent(position, absent -> new Node<>());
  }
}
