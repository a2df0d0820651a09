package org.shardspark.internal.request;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.format.Sha256;
import org.shardspark.internal.node.Children;
import org.shardspark.internal.node.Compression;
import org.shardspark.internal.node.LayerPlan;
import org.shardspark.internal.node.LoadProgram;
import org.shardspark.internal.node.NodeReceipt;
import org.shardspark.internal.node.ProveFirstShard;
import org.shardspark.internal.node.ProveNode;
import org.shardspark.internal.node.ProveRoot;
import org.shardspark.internal.program.ShippedBridge;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.shard.ShardSource;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wave;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/** A whole tree in layers, with a scheduler that proves nothing and ends items in any order. */
class LayeringTest {
  private static final int SHARDS = 41;

  private final Configuration hadoop = new Configuration();
  private final Random random = new Random(1);
  private final List<Runnable> running = new ArrayList<>();
  private final Set<String> written = new HashSet<>();
  private final List<String> lines = new ArrayList<>();

  @TempDir Path folder;
  @AutoClose private OutputFolder out;
  private LayeredRecursion recursion;
  private Graph graph;
  private Compressing tree;

  @BeforeEach
  void begin() throws IOException {
    byte[] key = Files.readAllBytes(Segments.EXAMPLE.resolve(FileNames.KEY));
    recursion = (LayeredRecursion) ProofSystems.of("openvm").recursion("", key).orElseThrow();
    out = new OutputFolder(HadoopFolder.at(folder.toString(), hadoop), "0".repeat(64));
    Compression compression =
        new Compression(
            new ShippedBridge("openvm", "none"), out.makeWork().uri(), "", Sha256.of(key));
    graph = new Graph(new Pretence(), "a test");
    tree =
        new Compressing(
            compression,
            new Goal(Goal.Mode.COMPRESSED, null),
            out,
            new Unnumbered(out),
            graph,
            new Progress(lines::add),
            recursion);
  }

  @Test
  void nodesFollowTheirChildrenAndStartBeforeTheProgramHalts() {
    Layering layering = tree.layering().orElseThrow();
    for (int shard = 0; shard < SHARDS; shard++) {
      ShardName cut = new ShardName("core", shard);
      ProofPlace place = new ProofPlace(new ProofPlace.Numbered(out.writer(), shard), null);
      Node<Feed.Proved> unused =
          layering.prove(
              graph, new ProveShard(cut, withStorageAlone(ShardSource.class), place), cut);
      endSome(random.nextInt(3));
    }
    endSome(Integer.MAX_VALUE);
    assertThat(written).contains("layer-2-0-35.node", "layer-0-36-39.node");
    assertThat(tree.done().now()).isEmpty();

    lines.clear();
    tree.plan(SHARDS);
    endSome(Integer.MAX_VALUE);
    assertThat(tree.done().now()).isPresent();
    assertThat(lines)
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly(
            "Layer 0 over shard 40",
            "Layer 1 over shards 36 to 40",
            "Layer 2 over shards 36 to 40",
            "The root over shards 0 to 40");
  }

  @Test
  void aLeafFindsAProofThatHasGotItsNumberSince() {
    Unnumbered early = new Unnumbered(out);
    List<ProofPlace.Target> places =
        List.of(early.placeOf("a").target(), early.placeOf("b").target());
    List<byte[]> proofs = List.of(new byte[] {1, 2, 3}, new byte[] {4});
    places.get(0).publish(proofs.get(0), hadoop);
    new ProofPlace.Numbered(out.writer(), 5).publish(proofs.get(1), hadoop);
    ProveNode leaf = tree.items().inLayer(new LayerPlan.Span(0, 4, 5), places);
    Worker worker = withStorageAlone(Worker.class);

    assertThat(leaf.children().statement(recursion, leaf.compression(), worker).input())
        .isEqualTo(recursion.over(0, proofs).input());
  }

  /** All its methods return Hadoop's configuration. */
  private <T> T withStorageAlone(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> hadoop));
  }

  private void endSome(int items) {
    for (int i = 0; i < items && !running.isEmpty(); i++) {
      running.remove(random.nextInt(running.size())).run();
      Node<Boolean> heard = new Node<>();
      graph.post(() -> heard.complete(true));
      boolean unused = graph.await(heard);
    }
  }

  private Object resultOf(Work<?> item) {
    if (item instanceof ProveFirstShard first) {
      return new ProveFirstShard.Receipts((ProofReceipt) resultOf(first.shard()), List.of());
    }
    if (item instanceof ProveShard shard) {
      written.add(shard.place().target().name());
      return new ProofReceipt(Manifest.Shard.of("0".repeat(64)), List.of(), null);
    }
    if (item instanceof ProveNode node) {
      assertThat(written.add(node.place().target().name())).isTrue();
    }
    NodeReceipt receipt = new NodeReceipt(Map.of("prove", 1.0));
    if (item instanceof ProveRoot) {
      return new ProveRoot.Receipts(List.of(receipt));
    }
    return item instanceof LoadProgram ? true : receipt;
  }

  private static List<ProofPlace.Target> childrenOf(Work<?> item) {
    Children children =
        item instanceof ProveNode node
            ? node.children()
            : item instanceof ProveRoot root ? root.children() : null;
    if (children instanceof Children.Shards shards) {
      return shards.proofs();
    }
    return children instanceof Children.Layer layer ? layer.files() : List.of();
  }

  private final class Pretence implements Scheduler.Session {
    @Override
    public <R> void submit(Wave<R> wave, Consumer<Supplier<Scheduler.Arrival<R>>> arrivals) {
      Work<R> item = wave.items().get(0);
      assertThat(childrenOf(item)).allMatch(child -> written.contains(child.name()));
      running.add(
          () -> {
            R result = item.resultType().cast(resultOf(item));
            arrivals.accept(() -> new Scheduler.Arrival<>(0, result));
          });
    }

    @Override
    public void close() {}
  }
}
