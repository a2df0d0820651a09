package org.shardspark.internal.request;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.node.ProveLeaf;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.JoinedRecursion;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wave;
import org.shardspark.internal.work.Work;

/** Proves one batch into one folder. */
public final class BatchRequest {
  private final HadoopFolder folder;
  private final Batch batch;
  private final OutputFolder out;
  private final Settings settings;
  private final Goal goal;
  private final Optional<StoredSource> compressible;

  /** Checks both folders and the settings, so that a mistake costs no cluster. Writes nothing. */
  public BatchRequest(HadoopFolder folder, HadoopFolder out, Goal goal, Settings settings) {
    this(folder, Batch.open(folder), out, goal, settings);
  }

  public BatchRequest(
      HadoopFolder folder, Batch batch, HadoopFolder out, Goal goal, Settings settings) {
    settings.requireFit(batch.keyedMachine());
    this.settings = settings;
    this.folder = folder;
    this.batch = batch;
    this.goal = goal;
    this.out = new OutputFolder(out, batch.digest());
    this.out.requireOwn(batch.shardCount());
    goal.requireRoomIn(out);
    this.compressible = goal.compresses() ? Optional.of(checkedSource()) : Optional.empty();
  }

  public Manifest run(Scheduler scheduler, Watcher lines) {
    return out.fill(() -> prove(scheduler, lines), goal::isIn);
  }

  private Manifest prove(Scheduler scheduler, Watcher lines) {
    Progress progress = new Progress(lines);
    int count = batch.shardCount();
    Tally tally = new Tally(batch.setup(), count, DeferredProof.digestOf(List.of()));
    try (Graph graph =
        new Graph(scheduler.begin(settings, Instant.now(), lines), folder.toString())) {
      out.claim();
      progress.announce("Proving", count, folder.toString(), scheduler);
      BiConsumer<Integer, ProofReceipt> proved =
          (shard, receipt) -> {
            progress.proved(ShardName.numbered(shard), receipt);
            scheduler.count(receipt.entry(), receipt.choice() == null);
            tally.add(shard, receipt);
          };
      Optional<Compressing> tree =
          compressible.map(source -> source.begin(count, goal, out, scheduler, graph, progress));
      tree.map(Compressing::needsLeaves)
          .orElseGet(() -> Node.of(false))
          .then(
              leaves -> {
                if (leaves) {
                  proveWithLeaves(graph, tree.orElseThrow(), proved);
                } else {
                  addShards(graph, (shard, item) -> item, proved);
                }
              });
      scheduler.ownChoice(settings).ifPresent(progress::chose);
      tree.map(Compressing::done).ifPresent(graph::await);
      return graph.await(tally.full()).finish(out, folder, batch.cycles());
    }
  }

  /** A bridge may have cut larger shards than a program's run does. */
  private StoredSource checkedSource() {
    StoredSource source =
        StoredSource.of(
            folder, batch.keyedMachine(), batch.machineDigest(), batch.keyDigest(), goal, settings);
    if (!(source.recursion() instanceof JoinedRecursion recursion)) {
      return source;
    }
    List<PackedTable> preprocessed = batch.setup().preprocessed().tables();
    for (int shard = 0; shard < batch.shardCount(); shard++) {
      List<PackedTable> tables = batch.shard(shard).tables();
      try {
        recursion.requireFit(preprocessed, tables);
      } catch (BadInputException e) {
        throw new BadInputException(
            "Shard %d of %s %s. Export it again with SP1's own size of a shard, or use --mode core."
                .formatted(shard, folder, e.getMessage()),
            e);
      }
    }
    return source;
  }

  private void proveWithLeaves(
      Graph graph, Compressing tree, BiConsumer<Integer, ProofReceipt> proved) {
    if (tree.layering().isPresent() && batch.shardCount() == 1) {
      ProveShard only = itemOf(0, BatchShards.of(folder, batch), out.writer());
      tree.layering()
          .orElseThrow()
          .prove(graph, only, only.shard())
          .then(first -> proved.accept(0, first.receipt()));
      return;
    }
    if (tree.layering().isPresent()) {
      addShards(
          graph,
          (shard, item) -> item,
          proved.andThen(
              (shard, receipt) ->
                  tree.layering()
                      .orElseThrow()
                      .place(shard, new ProofPlace.Numbered(out.writer(), shard))));
      return;
    }
    NodeItems items = tree.items();
    addShards(
        graph,
        (shard, item) -> new ProveLeaf(item, items.leaf(shard)),
        (shard, receipts) -> {
          proved.accept(shard, receipts.shard());
          tree.place(shard, tree.proved(items.leaf(shard), receipts.leaf()));
        });
  }

  private <R> void addShards(Graph graph, Task<R> task, BiConsumer<Integer, R> results) {
    BatchShards shards = BatchShards.of(folder, batch);
    ProofWriter writer = out.writer();
    graph.add(
        new Wave<R>(
            "Prove %s of %s".formatted(Words.count(batch.shardCount(), "shard"), folder),
            batch.shardCount(),
            index -> {
              int shard = shards.largestFirst()[index];
              return task.of(shard, itemOf(shard, shards, writer));
            }),
        (index, result) -> results.accept(shards.largestFirst()[index], result));
  }

  private static ProveShard itemOf(int shard, BatchShards shards, ProofWriter writer) {
    ProofPlace place = new ProofPlace(new ProofPlace.Numbered(writer, shard), null);
    return new ProveShard(ShardName.numbered(shard), shards.get(shard), place);
  }

  /** What one shard's task does. */
  private interface Task<R> extends Serializable {
    Work<R> of(int shard, ProveShard item);
  }
}
