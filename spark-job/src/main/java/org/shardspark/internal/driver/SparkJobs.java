package org.shardspark.internal.driver;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.executor.Envelope;
import org.shardspark.internal.executor.Reply;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.SplitWork;
import org.shardspark.internal.work.Wave;

/** The work of one request, as a Spark job for each wave. Split shards queue for gangs instead. */
final class SparkJobs implements Scheduler.Session {
  private final SparkScheduler scheduler;
  private final Envelope envelope;
  private final Consumer<String> progress;
  private final List<TaskStream> jobs = new ArrayList<>();
  private @Nullable SplitQueue splits;

  SparkJobs(SparkScheduler scheduler, Envelope envelope, Consumer<String> progress) {
    this.scheduler = scheduler;
    this.envelope = envelope;
    this.progress = progress;
  }

  @Override
  public <R> void submit(Wave<R> wave, Consumer<Supplier<Scheduler.Arrival<R>>> arrivals) {
    Wave.Items<R> items = wave.items();
    if (envelope.settings().split() > 1 && items.get(0) instanceof SplitWork<R>) {
      if (splits == null) {
        Gangs.requireRoom(scheduler.spark().getConf(), envelope.settings());
        splits = new SplitQueue(scheduler, envelope, progress);
      }
      splits.add(wave, arrivals);
      return;
    }
    close(jobs.stream().filter(TaskStream::hasEnded).toList());
    Envelope told = envelope;
    Class<R> type = items.get(0).resultType();
    jobs.add(
        TaskStream.submitTo(
            result ->
                arrivals.accept(
                    () -> {
                      TaskStream.Result next = result.get();
                      return new Scheduler.Arrival<>(
                          next.partition(), Reply.open(next.text(), type));
                    }),
            scheduler.spark(),
            new TaskStream.Names(wave.title(), index -> items.get(index).name()),
            wave.size(),
            task -> told.run(items.get(task.partitionId()), task),
            progress));
  }

  @Override
  public void close() {
    jobs.forEach(TaskStream::cancel);
    if (splits != null) {
      splits.close();
    }
    close(List.copyOf(jobs));
  }

  private void close(List<TaskStream> ended) {
    ended.forEach(TaskStream::close);
    jobs.removeAll(ended);
  }
}
