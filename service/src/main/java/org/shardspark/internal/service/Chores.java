package org.shardspark.internal.service;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Waits;

/** What a service does with no call. Each chore has a thread, so a slow one delays no other. */
final class Chores implements Resource {
  private static final int THREADS = 5;

  private final Consumer<String> log;
  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(THREADS, new DaemonThreads("shardspark-chore"));

  Chores(Consumer<String> log) {
    this.log = log;
  }

  /** It is first done at once. A failure is logged when it begins, and not each time. */
  void every(Duration pause, Runnable chore) {
    AtomicBoolean failing = new AtomicBoolean();
    Runnable guarded =
        () -> {
          try {
            chore.run();
            failing.set(false);
          } catch (RuntimeException | Error e) {
            if (!failing.getAndSet(true) && !timer.isShutdown()) {
              log.accept(Failure.of(e).message());
            }
          }
        };
    var unused = timer.scheduleWithFixedDelay(guarded, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    Waits.giveTime(timer::isTerminated, Duration.ofSeconds(1));
  }
}
