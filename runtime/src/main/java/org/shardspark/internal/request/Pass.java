package org.shardspark.internal.request;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.program.Report;
import org.shardspark.internal.program.StartExecution;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;
import org.shardspark.internal.work.Scheduler;
import org.shardspark.internal.work.Wire;

/**
 * The driver's side of one pass of execution over a program. If its bridge or its executor dies, it
 * starts the program again, and skips the shards that it has. It is used on the graph's thread.
 */
final class Pass implements Resource {
  /** Makes the item that starts an attempt. */
  interface Starter {
    StartExecution item(long skip, String mailbox);
  }

  private final Graph graph;
  private final Scheduler scheduler;
  private final Duration patience;
  private final Starter starter;
  private final Consumer<String> progress;
  private final Consumer<Report.Event> listener;
  private volatile long allowed;
  private @Nullable Attempt attempt;
  private long skip;
  private int failures;

  /** {@code listener} hears of the log, the checkpoints, and the halt or the guest's failure. */
  Pass(
      Graph graph,
      Scheduler scheduler,
      Duration patience,
      Starter starter,
      Consumer<String> progress,
      Consumer<Report.Event> listener) {
    this.graph = graph;
    this.scheduler = scheduler;
    this.patience = patience;
    this.starter = starter;
    this.progress = progress;
    this.listener = listener;
  }

  void start(long skippedShards) {
    skip = skippedShards;
    Attempt fresh = new Attempt();
    attempt = fresh;
    Node<Boolean> unused = graph.add(starter.item(skip, fresh.mailbox.name()));
  }

  /** How many shards it may have cut in all. While that is none, it does not begin. */
  void allow(long shards) {
    allowed = shards;
  }

  /** No task runs an execution, so the scheduler does not notice its loss. */
  void watch() {
    if (attempt == null || attempt.executor == null) {
      return;
    }
    if (!scheduler.hasExecutor(attempt.executor)) {
      retry(attempt.executor, "Its executor was lost.");
    } else if (System.nanoTime() - attempt.lastHeard > patience.toNanos()) {
      retry(
          attempt.executor,
          "It has got no further in %d s. If it is only slow, raise %s."
              .formatted(patience.toSeconds(), Settings.STEP_TIMEOUT));
    }
  }

  @Override
  public void close() {
    if (attempt != null) {
      attempt.stop();
      attempt = null;
    }
  }

  private void hear(Attempt from, Report.Event event) {
    if (!from.equals(attempt)) {
      return;
    }
    if (event instanceof Report.Began began) {
      from.executor = began.executor();
    } else if (event instanceof Report.Failed failed && failed.worthRetrying()) {
      retry(String.valueOf(from.executor), failed.failure().message());
    } else {
      if (event instanceof Report.Cut) {
        skip++;
        failures = 0;
      } else if (event instanceof Report.Halted) {
        close();
      }
      listener.accept(event);
    }
  }

  private void retry(String executor, String cause) {
    close();
    progress.accept(
        "Attempt %d failed on executor %s. Execution: %s".formatted(++failures, executor, cause));
    if (failures >= scheduler.maxAttempts()) {
      throw new SystemException(
          "Execution: %s That was the last of %s; once it is mended, run again to resume."
              .formatted(cause, Words.count(failures, "attempt")),
          null);
    }
    // This gives a dying executor time to leave, and storage time to come back.
    Waits.backOff(failures - 1);
    start(skip);
  }

  /** It has a mailbox of its own, which an earlier attempt that still runs cannot reach. */
  private final class Attempt {
    private final AtomicReference<String> sender = new AtomicReference<>();
    private volatile boolean stopped;
    volatile long lastHeard;
    @Nullable String executor;
    final Scheduler.Mailbox mailbox = scheduler.openMailbox(this::receive);

    void stop() {
      stopped = true;
      mailbox.close();
    }

    /** On the mailbox's thread. */
    private long receive(String text) {
      Report report = Wire.decode(text, Report.class);
      sender.compareAndSet(null, report.sender());
      if (stopped || !report.sender().equals(sender.get())) {
        return Report.STOP;
      }
      lastHeard = System.nanoTime();
      if (!(report.event() instanceof Report.Alive)) {
        graph.post(() -> hear(this, report.event()));
      }
      return allowed;
    }
  }
}
