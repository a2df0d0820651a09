package org.shardspark.internal.request;

import java.time.Instant;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.shard.CheckShard;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wave;

/** Checks one batch: an item for each shard, and the rules across shards. */
public final class CheckRequest {
  private final HadoopFolder folder;
  private final Batch batch;
  private final Settings settings;

  /** Reads the batch's index, machine and key, so that a mistake there costs no cluster. */
  public CheckRequest(HadoopFolder folder, Settings settings) {
    this.folder = folder;
    this.batch = Batch.open(folder);
    this.settings = settings;
  }

  /** An invalid batch is no failure: its report is returned. */
  public CheckReport run(Scheduler scheduler, Watcher lines) {
    BatchShards shards = BatchShards.of(folder, batch);
    Progress progress = new Progress(lines);
    progress.announce("Checking", batch.shardCount(), folder.toString(), scheduler);
    String title = "Check %s of %s".formatted(Words.count(batch.shardCount(), "shard"), folder);
    Findings findings = new Findings();
    try (Graph graph =
        new Graph(scheduler.begin(settings, Instant.now(), lines), folder.toString())) {
      graph.add(
          new Wave<>(title, batch.shardCount(), shard -> new CheckShard(shards.get(shard))),
          (shard, verdict) -> {
            progress.checked(shard, verdict);
            findings.add(shard, verdict);
          });
      return graph.await(findings.whole);
    }
  }

  private final class Findings {
    final Node<CheckReport> whole = new Node<>();
    private final RunRules rules = new RunRules(batch.keyedMachine(), folder);
    private CheckReport report = CheckReport.EMPTY;

    void add(int shard, CheckShard.Verdict verdict) {
      rules.add(shard, verdict.publicValues());
      report = report.plus(verdict.report());
      if (report.shards() == batch.shardCount()) {
        whole.complete(
            rules.finish().map(CheckReport::ofBrokenRule).map(report::plus).orElse(report));
      }
    }
  }
}
