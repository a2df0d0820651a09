package org.shardspark.internal.request;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
  /** An execution reports about once a second, or when it has stored a checkpoint. */
  private static final Duration TO_HEAR_OF_STOP = Duration.ofSeconds(5);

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

  /** The task of one that was given up may yet start, and must be told so. */
  private final List<Attempt> attempts = new ArrayList<>();

  private volatile long allowed;
  private @Nullable Attempt current;
  private boolean needed;
  private boolean hasProofs;
  private long skip;
  private int failures;

  /**
   * {@code listener} hears of the log, the guest's proofs once, the checkpoints, and the halt or
   * the guest's failure.
   */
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

  /** One that is not needed is given up when it is lost. */
  void start(long skippedShards, boolean isNeeded) {
    skip = skippedShards;
    needed = isNeeded;
    Attempt fresh = new Attempt();
    attempts.add(fresh);
    current = fresh;
    Node<Boolean> unused = graph.add(starter.item(skip, fresh.mailbox.name()));
  }

  /** How many shards it may have cut in all. While that is none, it does not begin. */
  void allow(long shards) {
    allowed = shards;
  }

  /** An execution may outlive its task, and the scheduler then does not notice its loss. */
  void watch() {
    if (current == null || current.executor == null) {
      return;
    }
    if (!scheduler.hasExecutor(current.executor)) {
      retry(current.executor, "Its executor was lost.");
    } else if (System.nanoTime() - current.lastHeard > patience.toNanos()) {
      retry(
          current.executor,
          "It has got no further in %d s. If it is only slow, raise %s."
              .formatted(patience.toSeconds(), Settings.STEP_TIMEOUT));
    }
  }

  void stop() {
    if (current != null) {
      current.stopped = true;
      current = null;
    }
  }

  /** Stops it, and waits a little until it writes no more. */
  void awaitStop() {
    Attempt last = current;
    stop();
    if (last != null) {
      Waits.giveTime(() -> !last.runs, TO_HEAR_OF_STOP);
    }
  }

  @Override
  public void close() {
    stop();
    attempts.forEach(attempt -> attempt.mailbox.close());
  }

  private void hear(Attempt from, Report.Event event) {
    if (!from.equals(current)) {
      return;
    }
    if (event instanceof Report.Began began) {
      from.executor = began.executor();
    } else if (event instanceof Report.Failed failed && failed.worthRetrying()) {
      retry(String.valueOf(from.executor), failed.failure().message());
    } else if (event instanceof Report.Deferred) {
      // An attempt that follows one without shards reports them again.
      if (!hasProofs) {
        hasProofs = true;
        listener.accept(event);
      }
    } else {
      if (event instanceof Report.Cut) {
        skip++;
        failures = 0;
      } else if (event instanceof Report.Halted) {
        stop();
      }
      listener.accept(event);
    }
  }

  private void retry(String executor, String cause) {
    stop();
    if (!needed) {
      return;
    }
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
    start(skip, true);
  }

  /** It has a mailbox of its own, which an earlier attempt that still runs cannot reach. */
  private final class Attempt {
    private final AtomicReference<String> sender = new AtomicReference<>();
    volatile boolean stopped;
    volatile boolean runs;
    volatile long lastHeard;
    @Nullable String executor;
    final Scheduler.Mailbox mailbox = scheduler.openMailbox(this::receive);

    /** On the mailbox's thread. */
    private long receive(String text) {
      Report report = Wire.decode(text, Report.class);
      Report.Event event = report.event();
      sender.compareAndSet(null, report.sender());
      if (!report.sender().equals(sender.get())) {
        return Report.STOP;
      }
      runs = !(event instanceof Report.Halted || event instanceof Report.Failed);
      if (stopped) {
        runs = false;
        return Report.STOP;
      }
      lastHeard = System.nanoTime();
      if (!(event instanceof Report.Alive)) {
        graph.post(() -> hear(this, event));
      }
      return allowed;
    }
  }
}
