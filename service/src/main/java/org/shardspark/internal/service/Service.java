package org.shardspark.internal.service;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.service.access.Permits;
import org.shardspark.internal.service.front.Address;
import org.shardspark.internal.service.front.Desk;
import org.shardspark.internal.service.front.GrpcPort;
import org.shardspark.internal.service.front.Hold;
import org.shardspark.internal.service.front.HttpPort;
import org.shardspark.internal.service.front.SdkCalls;
import org.shardspark.internal.service.front.Site;
import org.shardspark.internal.service.intake.Programs;
import org.shardspark.internal.service.intake.Uploads;
import org.shardspark.internal.service.proving.Cluster;
import org.shardspark.internal.service.proving.OrderRunner;
import org.shardspark.internal.service.queue.Clerk;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.queue.Runner;
import org.shardspark.internal.service.state.DriverLock;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.StateFolder;
import org.shardspark.internal.service.status.CardUse;
import org.shardspark.internal.service.status.Snapshot;

/** A running service: the queue of one state folder, behind its two ports. */
public final class Service implements Resource {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration NOTES = Duration.ofSeconds(1);
  private static final Duration SWEEPS = Duration.ofMinutes(1);
  private static final Duration LONGEST_BETWEEN_PRUNINGS = Duration.ofHours(1);

  private final StateFolder state;
  private final DriverLock lock;
  private final Cluster cluster;
  private final Policy policy;
  private final Clerk clerk;
  private final RequestQueue queue;
  private final Desk desk;
  private final CardUse cards = new CardUse();
  private final Deque<Resource> parts = new ArrayDeque<>();
  private final int port;
  private final int httpPort;

  /** The caller holds {@code lock} until it has closed this. {@code log} takes whole lines. */
  public Service(
      StateFolder state, DriverLock lock, Cluster cluster, Policy policy, Consumer<String> log) {
    this.state = state;
    this.lock = lock;
    this.cluster = cluster;
    this.policy = policy;
    this.clerk = new Clerk(state, log);
    List<Standing> open = clerk.recover();
    Uploads uploads =
        new Uploads(
            state.uploads(), policy.maxInputBytes(), open.stream().map(Standing::order).toList());
    Programs programs =
        own(
            new Programs(
                state.programs(),
                elf -> cluster.keyDigestOf(elf, state.runs()),
                Programs.PATIENCE));
    Runner runner = new OrderRunner(cluster, state, programs, uploads, policy.maxCycles());
    this.queue =
        own(new RequestQueue(policy.queue(), clerk, runner, () -> trouble().isEmpty(), log));
    queue.resume(open);
    this.desk = new Desk(new Permits(state.secret()), uploads, programs, queue, cluster);
    Address address = policy.address();
    Site site =
        new Site(
            address,
            desk,
            queue,
            state.archive(),
            () -> Snapshot.of(queue, cards),
            this::trouble,
            log);
    SdkCalls calls = new SdkCalls(policy.signers(), desk, queue, new Hold(queue, this::hasCard));
    try {
      this.httpPort = own(new HttpPort(address, site)).port();
      this.port = own(new GrpcPort(address, httpPort, calls, log)).port();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    if (!open.isEmpty()) {
      log.accept("Resuming " + Words.count(open.size(), "request") + ".");
    }
    schedule(own(new Chores(log)));
  }

  /** What clients have as {@code NETWORK_RPC_URL}. */
  public String url() {
    return policy.address().url(port);
  }

  public String pageUrl() {
    return policy.address().url(httpPort) + "/";
  }

  /** Throws once it can serve no more, or the thread is interrupted. */
  public void await() {
    while (!lock.isLost() && cluster.isUp()) {
      Waits.pause(TICK);
    }
    throw new SystemException(trouble().orElseThrow(), null);
  }

  /** The open requests stay in the state folder. */
  @Override
  public void close() {
    while (!parts.isEmpty()) {
      parts.pop().close();
    }
  }

  private <R extends Resource> R own(R part) {
    parts.push(part);
    return part;
  }

  /** An executor that proves on its processors has a clock too. */
  private boolean hasCard() {
    return cluster.cardSeconds().keySet().stream().anyMatch(device -> device.contains("gpu"));
  }

  private Optional<String> trouble() {
    if (lock.isLost()) {
      return Optional.of("Another driver has taken the state folder over. Run only one on it.");
    }
    if (!cluster.isUp()) {
      return Optional.of(
          "Spark has stopped. Start the service again, and it resumes its requests.");
    }
    return lock.holds()
        ? Optional.empty()
        : Optional.of("The state folder cannot be written. Check its storage.");
  }

  private void schedule(Chores chores) {
    chores.every(
        TICK,
        () -> {
          queue.tick();
          cards.add(System.nanoTime(), cluster.cardSeconds());
        });
    chores.every(NOTES, whileHeld(this::takeCancellations));
    chores.every(NOTES, whileHeld(() -> clerk.note(queue.open())));
    chores.every(SWEEPS, whileHeld(this::removeLeftovers));
    Duration keep = policy.keep();
    Duration pause =
        keep == null
            ? LONGEST_BETWEEN_PRUNINGS
            : Collections.min(List.of(keep, LONGEST_BETWEEN_PRUNINGS));
    AtomicBoolean recalled = new AtomicBoolean();
    chores.every(
        pause,
        whileHeld(
            () -> {
              if (keep != null) {
                prune(Instant.now().minus(keep));
              }
              if (!recalled.getAndSet(true)) {
                queue.recall(state.archive().latest(RequestQueue.REMEMBERED_ENDS));
              }
            }));
  }

  private Runnable whileHeld(Runnable chore) {
    return () -> {
      if (lock.holds()) {
        chore.run();
      }
    };
  }

  /** A mark stays until its request has ended, so that the next driver finds it too. */
  private void takeCancellations() {
    for (String name : state.cancellations().list().keySet()) {
      if (!queue.cancel(name, "The operator has cancelled it.")) {
        state.cancellations().delete(name);
      }
    }
  }

  /** A task that was cancelled late may have made its request's folder again. */
  private void removeLeftovers() {
    desk.removeExpiredUploads();
    // In this order, a request that begins meanwhile is not taken for one that has ended.
    Set<String> begun = state.runs().list().keySet();
    Set<String> open = state.queue().names().keySet();
    begun.stream()
        .filter(name -> Order.couldName(name) && !open.contains(name))
        .forEach(state.runs()::delete);
  }

  private void prune(Instant limit) {
    state.archive().removeEndedBefore(limit);
    queue.forgetEndedBefore(limit);
  }
}
