package org.shardspark.internal.work;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.SystemException;

/**
 * The work of one request. An item is submitted when its inputs exist, and items may be added while
 * others run. All that follows from a result happens on the thread that calls {@link #await}, so a
 * request needs no locks, and the first failure ends it. Closing it, once or again, cancels the
 * work that is left.
 */
public final class Graph implements Resource {
  private static final Duration WATCH = Duration.ofMillis(200);

  private final Scheduler.Session session;
  private final String subject;
  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();

  /** {@code subject} is what the work is done on, for the titles of its jobs. */
  public Graph(Scheduler.Session session, String subject) {
    this.session = session;
    this.subject = subject;
  }

  public <R> Node<R> add(Work<R> item) {
    Node<R> result = new Node<>();
    add(
        new Wave<>(item.name() + " of " + subject, 1, index -> item),
        (index, value) -> result.complete(value));
    return result;
  }

  /** An item that is made of other items' results. */
  public <R> Node<R> add(Node<? extends Work<R>> item) {
    Node<R> result = new Node<>();
    item.then(ready -> add(ready).then(result::complete));
    return result;
  }

  /** {@code results} takes each with its index, as it arrives. */
  public <R> void add(Wave<R> wave, BiConsumer<Integer, R> results) {
    session.submit(
        wave,
        arrival ->
            post(
                () -> {
                  Scheduler.Arrival<R> next = arrival.get();
                  results.accept(next.index(), next.result());
                }));
  }

  /** From any thread. */
  public void post(Runnable event) {
    events.add(event);
  }

  public <T> T await(Node<T> goal) {
    return await(goal, () -> {});
  }

  /** {@code watch} is run after each event, and several times a second while there is none. */
  public <T> T await(Node<T> goal, Runnable watch) {
    while (goal.now().isEmpty()) {
      nextEvent().ifPresent(Runnable::run);
      watch.run();
    }
    return goal.now().orElseThrow();
  }

  @Override
  public void close() {
    session.close();
  }

  private Optional<Runnable> nextEvent() {
    try {
      return Optional.ofNullable(events.poll(WATCH.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SystemException("The job was interrupted. Run it again to resume.", e);
    }
  }
}
