package org.shardspark.internal.executor;

import java.io.Serializable;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.SplitWork;
import org.shardspark.internal.work.Steps;
import org.shardspark.internal.work.Timeline;
import org.shardspark.internal.work.Wire;
import org.shardspark.internal.work.Work;
import org.shardspark.internal.work.Worker;

/**
 * What every task of a request is told beside its item.
 *
 * @param start the instant that the manifest's timelines count from
 * @param hadoop is left to Spark's cleaner. A removal of our own may still be under way when the
 *     context stops, and Spark then prints stack traces
 */
public record Envelope(
    Settings settings, Instant start, Broadcast<SerializableConfiguration> hadoop)
    implements Serializable {
  /** Returns a {@link Reply}. */
  public String run(Work<?> item, TaskContext task) {
    return attempt(item, Optional.empty(), task, item::run);
  }

  /** As one member of the item's split. Only the first one's reply has a result. */
  public String runTogether(SplitWork<?> item, Gang gang, TaskContext task) {
    return attempt(
        item,
        Optional.of(gang),
        task,
        worker -> {
          if (task.partitionId() % settings.split() == 0) {
            return item.run(worker);
          }
          item.help(worker);
          return "";
        });
  }

  private String attempt(
      Work<?> item, Optional<Gang> gang, TaskContext task, Function<Worker, Object> work) {
    Timeline timeline = new Timeline(start);
    int earlierAttempts = gang.map(Gang::attempt).orElse(task.attemptNumber());
    return Wire.encode(
        Tasks.attempt(
            item.name(),
            settings,
            task,
            watchdog -> {
              Steps steps = new Steps(task::isInterrupted, earlierAttempts, watchdog, timeline);
              Object result = work.apply(new SparkWorker(this, task, gang, steps));
              return new Reply(Wire.encode(result), null, ExecutorState.status());
            },
            // A report names its shard itself.
            failure ->
                new Reply(
                    "",
                    failure.report() == null ? failure.in(item.name()) : failure,
                    ExecutorState.status())));
  }
}
