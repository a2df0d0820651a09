package org.shardspark.internal.driver;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.spark.api.java.JavaSparkContext;
import org.shardspark.internal.executor.JobSpec;
import org.shardspark.internal.executor.ShardOutcome;
import org.shardspark.internal.executor.Tasks;
import org.shardspark.internal.executor.Wire;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.report.Words;

/** Proves shards in waves: a barrier stage with a gang for each of as many shards as fit. */
final class SplitStage {
  private final Gangs gangs;
  private final JobSpec job;
  private final int maxAttempts;

  SplitStage(JavaSparkContext spark, JobSpec job, Progress progress) {
    this.gangs = new Gangs(spark, job.settings(), progress::say);
    this.job = job;
    this.maxAttempts = spark.getConf().getInt("spark.task.maxFailures", 4);
  }

  void run(String subject, int[] shards, BiConsumer<Integer, ShardOutcome.Done> done) {
    Set<Integer> left = new LinkedHashSet<>(Arrays.stream(shards).boxed().toList());
    for (int failures = 0; !left.isEmpty(); ) {
      int[] wave = left.stream().limit(gangs.count()).mapToInt(Integer::intValue).toArray();
      Optional<String> failure =
          attempt(subject, wave, failures, done.andThen((shard, outcome) -> left.remove(shard)));
      if (failure.isEmpty()) {
        failures = 0;
      } else if (++failures < maxAttempts) {
        // This gives a dying executor time to leave, and storage time to come back.
        Waits.backOff(failures - 1);
      } else {
        throw new SystemException(
            "%s That was the last of %s; once it is mended, run again to resume."
                .formatted(failure.get(), Words.count(failures, "attempt")),
            null);
      }
    }
  }

  private Optional<String> attempt(
      String subject, int[] wave, int failures, BiConsumer<Integer, ShardOutcome.Done> done) {
    JobSpec spec = job;
    int size = spec.settings().split();
    String description =
        "Prove %s of %s, split in %d".formatted(Words.count(wave.length, "shard"), subject, size);
    return gangs.attempt(
        new TaskStream.Names(description, task -> "Shard " + wave[task / size], failures),
        wave.length,
        (gang, task) ->
            Wire.encode(
                Tasks.prove(spec, wave[task.partitionId() / size], Optional.of(gang), task)),
        result -> {
          if (ShardOutcome.decode(result.text()) instanceof ShardOutcome.Done finished) {
            done.accept(wave[result.partition() / size], finished);
          }
        });
  }
}
