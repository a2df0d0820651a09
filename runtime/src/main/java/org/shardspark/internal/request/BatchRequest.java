package org.shardspark.internal.request;

import java.time.Instant;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ProveShard;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wave;

/** Proves one batch into one folder. */
public final class BatchRequest {
  private final HadoopFolder folder;
  private final Batch batch;
  private final OutputFolder out;
  private final Settings settings;

  /** Checks both folders and the settings, so that a mistake costs no cluster. Writes nothing. */
  public BatchRequest(HadoopFolder folder, HadoopFolder out, Settings settings) {
    this(folder, Batch.open(folder), out, settings);
  }

  BatchRequest(HadoopFolder folder, Batch batch, HadoopFolder out, Settings settings) {
    settings.requireFit(batch.keyedMachine());
    this.settings = settings;
    this.folder = folder;
    this.batch = batch;
    this.out = new OutputFolder(out, batch.digest());
    this.out.requireOwn(batch.shardCount());
  }

  public Manifest run(Scheduler scheduler, Watcher lines) {
    BatchShards shards = BatchShards.of(folder, batch);
    Progress progress = new Progress(lines);
    Tally tally = new Tally(batch.setup(), batch.shardCount());
    try (out;
        Graph graph =
            new Graph(scheduler.begin(settings, Instant.now(), lines), folder.toString())) {
      out.claim();
      progress.announce("Proving", batch.shardCount(), folder.toString(), scheduler);
      graph.add(
          wave(shards, out.writer()),
          (index, receipt) -> {
            int shard = shards.largestFirst()[index];
            progress.proved(ShardName.numbered(shard), receipt);
            scheduler.count(receipt.entry(), receipt.choice() == null);
            tally.add(shard, receipt);
          });
      scheduler.ownChoice(settings).ifPresent(progress::chose);
      return graph.await(tally.full()).finish(out, folder, batch.cycles());
    }
  }

  private Wave<ProofReceipt> wave(BatchShards shards, ProofWriter writer) {
    return new Wave<>(
        "Prove %s of %s".formatted(Words.count(batch.shardCount(), "shard"), folder),
        batch.shardCount(),
        index -> {
          int shard = shards.largestFirst()[index];
          ProofPlace place = new ProofPlace(new ProofPlace.Numbered(writer, shard), null);
          return new ProveShard(ShardName.numbered(shard), shards.get(shard), place);
        });
  }
}
