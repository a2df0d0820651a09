package org.shardspark.internal.sweep;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.work.Scheduler;

/**
 * Proves the items of an inbox, each into the folder of its name. An item begins once the one
 * before it has put a shard in line and a slot is still free, so that earlier items are not held
 * up. Sweeps that overlap write the same bytes, and one that is killed does not stand in the way of
 * the next.
 */
public final class Sweep {
  private static final Duration POLL = Duration.ofMillis(20);

  /** An interrupted request removes its checkpoints before it ends. */
  private static final Duration TO_STOP = Duration.ofSeconds(8);

  private final Items items;
  private final Supplier<Scheduler> starter;
  private final Consumer<String> progress;
  private final Queue<Future<Verdict>> untold = new ArrayDeque<>();
  private volatile @Nullable Scheduler scheduler;

  /** {@code starter} is called only if an item needs the cluster. */
  public Sweep(Items items, Supplier<Scheduler> starter, Consumer<String> progress) {
    this.items = items;
    this.starter = starter;
    this.progress = progress;
  }

  /** The verdicts come in the items' order, on this thread. */
  public void run(Consumer<Verdict> verdicts) {
    ExecutorService threads = Executors.newCachedThreadPool(new DaemonThreads("shardspark-sweep"));
    try {
      for (HadoopFolder.Entry entry : items.list()) {
        while (!hasRoom()) {
          Waits.pause(POLL);
          tellFinished(verdicts);
        }
        CompletableFuture<Boolean> underWay = new CompletableFuture<>();
        untold.add(threads.submit(() -> take(entry, underWay)));
        boolean unused = Waits.result(underWay);
        tellFinished(verdicts);
      }
      untold.forEach(verdict -> verdicts.accept(Waits.result(verdict)));
    } finally {
      threads.shutdownNow();
      Waits.giveTime(threads::isTerminated, TO_STOP);
    }
  }

  private boolean hasRoom() {
    Scheduler cluster = scheduler;
    long running = untold.stream().filter(verdict -> !verdict.isDone()).count();
    return cluster == null || running == 0 || (running < cluster.slots() && cluster.hasFreeSlot());
  }

  private void tellFinished(Consumer<Verdict> verdicts) {
    while (!untold.isEmpty() && untold.element().isDone()) {
      verdicts.accept(Waits.result(untold.remove()));
    }
  }

  private Verdict take(HadoopFolder.Entry entry, CompletableFuture<Boolean> underWay) {
    long start = System.nanoTime();
    Watcher watcher =
        new Watcher() {
          @Override
          public void accept(String line) {
            progress.accept(Printable.of(entry.name()) + ": " + line);
          }

          @Override
          public void shardBegun() {
            underWay.complete(true);
          }
        };
    Verdict verdict;
    try {
      verdict = items.take(entry, request -> request.apply(started(), watcher));
    } catch (RuntimeException e) {
      verdict = Verdict.failed(entry.name(), e);
    } finally {
      underWay.complete(true);
    }
    return verdict.after(Duration.ofNanos(System.nanoTime() - start));
  }

  private synchronized Scheduler started() {
    Scheduler cluster = Objects.requireNonNullElseGet(scheduler, starter);
    scheduler = cluster;
    return cluster;
  }
}
