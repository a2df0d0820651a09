package org.shardspark.internal.driver;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.executor.Envelope;
import org.shardspark.internal.executor.Reply;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.SplitWork;
import org.shardspark.internal.work.Wave;

/**
 * Runs split items in rounds: a barrier stage with a gang for each of as many as fit. Spark does
 * not retry such a stage, so this does.
 */
final class SplitQueue implements Resource {
  private record Queued<R>(
      Wave<R> wave, int index, Consumer<Supplier<Scheduler.Arrival<R>>> arrivals) {
    SplitWork<R> item() {
      return (SplitWork<R>) wave.items().get(index);
    }

    void finish(String reply) {
      R result = Reply.decode(reply).open(item().resultType());
      arrivals.accept(() -> new Scheduler.Arrival<>(index, result));
    }

    void fail(RuntimeException cause) {
      arrivals.accept(
          () -> {
            throw cause;
          });
    }
  }

  private final Gangs gangs;
  private final Envelope envelope;
  private final SparkScheduler scheduler;
  private final Set<Queued<?>> left = new LinkedHashSet<>();
  private final FutureTask<?> running = new FutureTask<>(this::run, true);
  private final Thread runner;

  SplitQueue(SparkScheduler scheduler, Envelope envelope, Consumer<String> progress) {
    this.gangs = new Gangs(scheduler.spark(), envelope.settings(), progress);
    this.envelope = envelope;
    this.scheduler = scheduler;
    // A new thread inherits a copy of its parent's Spark properties.
    this.runner = new DaemonThreads("shardspark-splits").newThread(running);
    runner.start();
  }

  synchronized <R> void add(Wave<R> wave, Consumer<Supplier<Scheduler.Arrival<R>>> arrivals) {
    IntStream.range(0, wave.size()).forEach(index -> left.add(new Queued<>(wave, index, arrivals)));
    notifyAll();
  }

  @Override
  public void close() {
    runner.interrupt();
    Waits.despiteInterrupt(() -> Waits.result(running));
  }

  private void run() {
    Optional<Queued<?>> first = awaitItem();
    for (int failures = 0; first.isPresent(); first = awaitItem()) {
      try {
        failures = round(failures);
      } catch (RuntimeException | Error e) {
        first.get().fail(e instanceof RuntimeException own ? own : Failure.of(e).toException());
        return;
      }
    }
  }

  /** Returns how many rounds in a row have then failed. */
  private int round(int failures) {
    Optional<String> failure = attempt(firstOf(gangs.count()), failures);
    if (failure.isEmpty()) {
      return 0;
    }
    if (failures + 1 >= scheduler.maxAttempts()) {
      throw new SystemException(
          "%s That was the last of %s; once it is mended, run again to resume."
              .formatted(failure.get(), Words.count(failures + 1, "attempt")),
          null);
    }
    // This gives a dying executor time to leave, and storage time to come back.
    Waits.backOff(failures);
    return failures + 1;
  }

  private Optional<String> attempt(List<Queued<?>> round, int failures) {
    Envelope told = envelope;
    int size = told.settings().split();
    List<SplitWork<?>> items = round.stream().<SplitWork<?>>map(Queued::item).toList();
    String title = "%s, split in %d".formatted(round.get(0).wave().title(), size);
    return gangs.attempt(
        new TaskStream.Names(title, task -> items.get(task / size).name(), failures),
        round.size(),
        (gang, task) -> told.runTogether(items.get(task.partitionId() / size), gang, task),
        result -> {
          if (result.partition() % size == 0) {
            Queued<?> done = round.get(result.partition() / size);
            done.finish(result.text());
            remove(done);
          } else {
            String unused = scheduler.hear(result.text()).open(String.class);
          }
        });
  }

  private synchronized Optional<Queued<?>> awaitItem() {
    try {
      while (left.isEmpty()) {
        wait();
      }
      return Optional.of(left.iterator().next());
    } catch (InterruptedException closed) {
      return Optional.empty();
    }
  }

  private synchronized List<Queued<?>> firstOf(int count) {
    return left.stream().limit(count).toList();
  }

  private synchronized void remove(Queued<?> done) {
    left.remove(done);
  }
}
