package org.shardspark.internal.driver;

import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.SerializableConfiguration;
import org.shardspark.internal.executor.ExecutorState;
import org.shardspark.internal.executor.JobSpec;
import org.shardspark.internal.executor.Settings;
import org.shardspark.internal.executor.ShardOutcome;
import org.shardspark.internal.executor.ShardTask;
import org.shardspark.internal.executor.Wire;
import org.shardspark.internal.format.Batch;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/** The driver's side of proving one batch into one folder. */
public final class ProveJob {
  private final HadoopFolder source;
  private final Batch batch;
  private final OutputFolder out;

  private ProveJob(HadoopFolder source, HadoopFolder out) {
    this.source = source;
    this.batch = Batch.open(source);
    this.out = OutputFolder.of(out, batch);
  }

  /** Checks both folders, so that a mistake costs no cluster. Writes nothing. */
  public static ProveJob prepare(HadoopFolder batch, HadoopFolder out) {
    return new ProveJob(batch, out);
  }

  /** {@code progress} takes whole lines, from more than one thread. */
  public Manifest run(JavaSparkContext spark, Settings settings, Consumer<String> progress) {
    out.claim();
    JobSpec spec =
        new JobSpec(
            UUID.randomUUID(),
            source.uri(),
            OutputFolder.digestOf(batch),
            source.largestFileBytes(name -> name.endsWith(FileNames.TRACE_SUFFIX)),
            out.folder().uri(),
            settings,
            Instant.now(),
            spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration())));
    try {
      Manifest manifest = collect(spark, spec, new Progress(progress, batch.shardCount()));
      out.finish(source, manifest);
      return manifest;
    } finally {
      spec.hadoop().unpersist();
      ExecutorState.closeIdle();
    }
  }

  private Manifest collect(JavaSparkContext spark, JobSpec spec, Progress progress) {
    String description =
        "Prove %s of %s".formatted(Words.count(batch.shardCount(), "shard"), source);
    progress.starting(source, spark.master());
    Tally tally = new Tally(batch);
    try (TaskStream tasks =
        TaskStream.submit(
            spark,
            description,
            batch.shardCount(),
            task -> Wire.encode(ShardTask.run(spec, task)),
            progress::attemptFailed)) {
      if (spark.isLocal()) {
        // The driver is the executor, and can say so before a proof that may take minutes.
        progress.chose(ExecutorState.choose(spec.settings(), 0).sentence(ExecutorState.describe()));
      }
      for (int i = 0; i < batch.shardCount(); i++) {
        TaskStream.Result result = tasks.next();
        ShardOutcome outcome = Wire.decode(result.text(), ShardOutcome.class);
        if (outcome instanceof ShardOutcome.Failed failed) {
          throw failed.failure().toException();
        }
        progress.done(result.partition(), (ShardOutcome.Done) outcome);
        tally.add(result.partition(), (ShardOutcome.Done) outcome);
      }
    }
    return tally.finish();
  }
}
