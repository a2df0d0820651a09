package org.shardspark.internal.request;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.audit.OutputAudit;
import org.shardspark.internal.audit.ProofAudit;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofFolder;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.system.LayeredRecursion;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wave;

/** Adds one proof of the whole run to a folder of core proofs. */
public final class CompressRequest {
  private final HadoopFolder folder;
  private final Manifest manifest;
  private final StoredSource source;
  private final boolean claimsProofs;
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
            folder,
            proofs.keyedMachine(),
            proofs.machineDigest(),
            proofs.keyDigest(),
            goal,
            settings);
    this.goal = goal;
    this.settings = settings;
    Map<String, HadoopFolder.Entry> files = folder.list();
    for (int shard = 0; shard < proofs.shardCount(); shard++) {
      if (!files.containsKey(FileNames.proof(shard))) {
        throw new BadInputException(
            folder.describe(FileNames.proof(shard))
                + " is missing. Run prove again to restore it.");
      }
    }
    List<Integer> lastValues = proofs.readProof(proofs.shardCount() - 1).publicValues();
    OutputAudit.check(folder, proofs.keyedMachine(), lastValues);
    if (source.recursion() instanceof LayeredRecursion) {
      // OpenVM's fillers take a false proof, and only the node's own would then be rejected.
      ProofAudit.verifyShards(folder, proofs, proofs.keyedMachine().chain());
    }
    this.claimsProofs = proofs.keyedMachine().claimsProofs(lastValues);
    goal.requireRoomIn(folder);
  }

  public Manifest run(Scheduler scheduler, Watcher lines) {
    OutputFolder out = OutputFolder.ofFinished(folder, manifest);
    return out.fill(() -> compress(out, scheduler, lines), goal::isIn);
  }

  private Manifest compress(OutputFolder out, Scheduler scheduler, Watcher lines) {
    int shards = manifest.shards().size();
    Progress progress = new Progress(lines);
    try (Graph graph =
        new Graph(scheduler.begin(settings, Instant.now(), lines), folder.toString())) {
      progress.announce("Compressing", shards, folder.toString(), scheduler);
      Compressing tree = source.begin(shards, goal, out, scheduler, graph, progress);
      tree.needsLeaves()
          .then(
              needed -> {
                if (needed) {
                  addLeaves(tree, out.writer(), graph, lines);
                }
              });
      boolean unused = graph.await(tree.done());
      out.finishAgain();
      return manifest;
    }
  }

  private void addLeaves(Compressing tree, ProofWriter out, Graph graph, Watcher lines) {
    if (claimsProofs) {
      throw new BadInputException(
          folder
              + " is of a run that verifies other proofs, and has lost its compressed proof. Run prove --elf again, with those proofs.");
    }
    int shards = manifest.shards().size();
    if (tree.layering().isPresent()) {
      for (int shard = 0; shard < shards; shard++) {
        tree.layering().orElseThrow().place(shard, new ProofPlace.Numbered(out, shard));
        lines.shardDone();
      }
      return;
    }
    NodeItems items = tree.items();
    graph.add(
        new Wave<>("Compress " + folder, shards, items::leaf),
        (shard, receipt) -> {
          tree.place(shard, tree.proved(items.leaf(shard), receipt));
          lines.shardDone();
        });
  }
}
