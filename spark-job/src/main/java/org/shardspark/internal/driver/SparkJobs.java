package org.shardspark.internal.driver;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.collections4.map.LRUMap;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.executor.Envelope;
import org.shardspark.internal.executor.Reply;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.SplitWork;
import org.shardspark.internal.work.Wave;
import org.shardspark.internal.work.Work;

/** The work of one request, as a Spark job for each wave. Split shards queue for gangs instead. */
final class SparkJobs implements Scheduler.Session {
  private static final int REMEMBERED_PLACES = 1024;

  /** By {@link Work#affinity}. */
  private static final Map<String, String> LAST_PLACES =
      Collections.synchronizedMap(new LRUMap<>(REMEMBERED_PLACES));

  private final SparkScheduler scheduler;
  private final Envelope envelope;
  private final Consumer<String> progress;
  private final Load.Share share;
  private final List<TaskStream> jobs = new ArrayList<>();
  private @Nullable SplitQueue splits;

  SparkJobs(SparkScheduler scheduler, Envelope envelope, Consumer<String> progress) {
    this.scheduler = scheduler;
    this.envelope = envelope;
    this.progress = progress;
    this.share = scheduler.load().join();
  }

  @Override
  public <R> void submit(Wave<R> wave, Consumer<Supplier<Scheduler.Arrival<R>>> taker) {
    share.submitted(wave.size());
    Consumer<Supplier<Scheduler.Arrival<R>>> arrivals =
        arrival -> {
          share.arrived();
          taker.accept(arrival);
        };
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
    Work<R> first = items.get(0);
    List<String> near =
        first.affinity().filter(any -> !scheduler.spark().isLocal()).map(LAST_PLACES::get).stream()
            .toList();
    Function<TaskStream.Result, Scheduler.Arrival<R>> open =
        result -> {
          Reply reply = scheduler.hear(result.text());
          R value = reply.open(first.resultType());
          first.affinity().ifPresent(name -> LAST_PLACES.put(name, reply.executor().place()));
          return new Scheduler.Arrival<>(result.partition(), value);
        };
    jobs.add(
        TaskStream.submitTo(
            result -> arrivals.accept(() -> open.apply(result.get())),
            scheduler.spark(),
            new TaskStream.Names(wave.title(), index -> items.get(index).name()),
            Collections.nCopies(wave.size(), near),
            task -> told.run(items.get(task.partitionId()), task),
            progress));
  }

  @Override
  public void close() {
    share.close();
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
