package org.shardspark.internal.request;

import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.storage.HadoopFolder;
import java.time.Instant;
import org.shardspark.internal.format.Manifest;
import java.util.Map;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.Wave;
/** Adds one proof of the whole run to a folder of core proofs. */
public final class CompressRequest {
  private final HadoopFolder folder;
  private final Manifest manifest;
  private final StoredSource source;
  private final Goal goal;
  private final Settings settings;

  /** Checks the folder, so that a mistake costs no cluster. Writes nothing. */
  public CompressRequest(HadoopFolder folder, Goal goal, Settings settings) {
    if (!goal.compresses()) {
      throw new BadInputException(folder + " needs nothing for --mode core. Name another mode.");
    }
    ProofFolder proofs = ProofFolder.open(folder);
    this.folder = folder;
    this.manifest = proofs.manifest();
    this.source =
        StoredSource.of(
            folder, proofs.keyedMachine(), proofs.machineDigest(), proofs.keyDigest(), settings);
    this.goal = goal;
    this.settings = settings;
    Map<String, HadoopFolder.Entry> files = folder.list();
    for (int shard = 0; shard < proofs.shardCount(); shard++) {
      if (!files.containsKey(FileNames.proof(shard))) {
        throw new BadInputException(
            folder.describe(FileNames.proof(shard)) + " is missing. Run prove again to restore it.");
      }
    }
  }

  public Manifest run(Scheduler scheduler, Watcher lines) {
    int shards = manifest.shards().size();
    Progress progress = new Progress(lines);
    try (OutputFolder out = OutputFolder.ofFinished(folder, manifest);
        Graph graph =
            new Graph(scheduler.begin(settings, Instant.now(), lines), folder.toString())) {
      progress.announce("Compressing", shards, folder.toString(), scheduler);
      Compressing tree = source.begin(shards, goal, out, scheduler, graph, progress);
      tree.needsLeaves()
          .then(
              needed -> {
                if (needed) {
                  addLeaves(tree, graph);
                }
              });
      boolean unused = graph.await(tree.done());
      out.finishAgain();
      return manifest;
    }
  }

  private void addLeaves(Compressing tree, Graph graph) {
    int shards = manifest.shards().size();
    NodeItems items = tree.items();
    graph.add(
        new Wave<>("Compress " + folder, shards, items::leaf),
        (shard, receipt) -> tree.place(shard, tree.proved(items.leaf(shard), receipt)));
  }
}
