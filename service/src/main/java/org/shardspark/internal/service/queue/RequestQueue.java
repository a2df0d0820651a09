package org.shardspark.internal.service.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.DaemonThreads;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.report.Words;
import org.shardspark.internal.service.access.Refusal;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

/** The open requests. Each that has a place runs on a thread of its own. */
public final class RequestQueue implements Resource {
  public static final int REMEMBERED_ENDS = 100;

  /** The scheduler has tried each task several times already. These outlast a short outage. */
  static final int MAX_FAILED_RUNS = 4;

  private static final int ENDING_THREADS = 4;
  private static final Duration TO_STOP = Duration.ofSeconds(6);

  /**
   * The operator's limits.
   *
   * @param places how many requests run at once, beside one small one
   * @param length the most requests that may be open
   * @param firstPause before the second run of one that has failed. Each is four times the last
   */
  public record Rules(int places, int length, Duration firstPause) {}

  private final Rules rules;
  private final Clerk clerk;
  private final Runner runner;
  private final BooleanSupplier mayAct;
  private final Consumer<String> log;
  private final Map<String, Ticket> tickets = new LinkedHashMap<>();
  private final Deque<Standing> latestEnds = new ArrayDeque<>();
  private final Map<State, Long> endCounts = new EnumMap<>(State.class);
  private final ExecutorService endings =
      Executors.newFixedThreadPool(ENDING_THREADS, new DaemonThreads("shardspark-ending"));
  private boolean closed;

  /** While {@code mayAct} is false, no request is accepted, started or ended. */
  public RequestQueue(
      Rules rules, Clerk clerk, Runner runner, BooleanSupplier mayAct, Consumer<String> log) {
    this.rules = rules;
    this.clerk = clerk;
    this.runner = runner;
    this.mayAct = mayAct;
    this.log = log;
  }

  /** They start with the next {@link #tick}. */
  public synchronized void resume(List<Standing> open) {
    for (Standing standing : open) {
      Ticket ticket = new Ticket(standing);
      if (standing.state() == State.RUNNING) {
        ticket.diary.accept("Its driver has stopped, and another goes on.");
      }
      tickets.put(standing.order().name(), ticket);
    }
  }

  public synchronized void requireRoom() {
    if (closed || !mayAct.getAsBoolean()) {
      throw Refusal.Kind.UNAVAILABLE.because("The service takes no requests now. Try again.");
    }
    if (tickets.size() >= rules.length()) {
      throw Refusal.Kind.FULL.because(
          "The queue is full, with %s. Ask again once some have ended."
              .formatted(Words.count(tickets.size(), "request")));
    }
  }

  /** Returns once it is stored. Callers take turns, and have not found its name. */
  public void accept(Order order) {
    requireRoom();
    Standing first = Standing.accepted(order);
    clerk.accept(first);
    log.accept(
        "Request %s: %s asks for a %s proof of %s."
            .formatted(order.name(), order.signer(), order.mode(), order.programKey()));
    synchronized (this) {
      tickets.put(order.name(), new Ticket(first));
      dispatch();
    }
  }

  public Optional<Standing> find(String name) {
    synchronized (this) {
      Ticket ticket = tickets.get(name);
      if (ticket != null) {
        return Optional.of(ticket.standing());
      }
    }
    return clerk.findEnded(name);
  }

  /** For the holder of a whole id. */
  public Optional<Standing> findById(String id) {
    return Optional.of(id)
        .filter(text -> text.matches("[0-9a-f]{64}"))
        .flatMap(whole -> find(Order.nameOf(whole)))
        .filter(found -> found.order().hasId(id));
  }

  /** The request once it has ended, or {@code known} if that takes longer than {@code patience}. */
  public CompletableFuture<Standing> awaitEnd(Standing known, Duration patience) {
    CompletableFuture<Standing> end = new CompletableFuture<>();
    String name = known.order().name();
    synchronized (this) {
      Ticket ticket = tickets.get(name);
      if (ticket != null) {
        ticket.listeners.add(end);
        return end.completeOnTimeout(known, patience.toMillis(), TimeUnit.MILLISECONDS)
            .whenComplete((standing, failure) -> forget(ticket, end));
      }
    }
    return CompletableFuture.completedFuture(
        known.state().hasEnded() ? known : clerk.findEnded(name).orElse(known));
  }

  /** Ends every wait of {@link #awaitEnd} now. */
  public synchronized void dismissListeners() {
    for (Ticket ticket : tickets.values()) {
      List.copyOf(ticket.listeners).forEach(listener -> listener.complete(ticket.standing()));
    }
  }

  public synchronized int length() {
    return tickets.size();
  }

  /** Returns whether the request is still open. */
  public synchronized boolean cancel(String name, String reason) {
    Ticket ticket = tickets.get(name);
    if (ticket != null) {
      decide(ticket, Outcome.unproved(State.CANCELLED, reason));
    }
    return ticket != null;
  }

  /** Does what time alone makes due. */
  public synchronized void tick() {
    long now = Instant.now().getEpochSecond();
    for (Ticket ticket : tickets.values()) {
      if (now > ticket.order.deadline()) {
        decide(
            ticket,
            Outcome.unproved(
                State.EXPIRED,
                "Its deadline, %s, has passed. Give the request a longer timeout."
                    .formatted(Instant.ofEpochSecond(ticket.order.deadline()))));
      }
    }
    dispatch();
  }

  /** The oldest comes first. */
  public synchronized List<Standing> open() {
    return tickets.values().stream().map(Ticket::standing).toList();
  }

  /** The last comes first. */
  public synchronized List<Standing> latestEnds() {
    return List.copyOf(latestEnds);
  }

  /** Adds those of earlier drivers to {@link #latestEnds}. */
  public synchronized void recall(List<Standing> ended) {
    ended.stream()
        .filter(standing -> !latestEnds.contains(standing))
        .filter(standing -> !tickets.containsKey(standing.order().name()))
        .limit(REMEMBERED_ENDS - latestEnds.size())
        .toList()
        .forEach(latestEnds::addLast);
  }

  public synchronized void forgetEndedBefore(Instant limit) {
    latestEnds.removeIf(standing -> standing.updatedMillis() < limit.toEpochMilli());
  }

  /** Under this driver. */
  public synchronized long endCount(State state) {
    return endCounts.getOrDefault(state, 0L);
  }

  /** Stops the runs. Their requests stay open, for the next driver. */
  @Override
  public void close() {
    List<Thread> runs;
    synchronized (this) {
      closed = true;
      runs = tickets.values().stream().flatMap(each -> Stream.ofNullable(each.thread)).toList();
      runs.forEach(Thread::interrupt);
    }
    endings.shutdown();
    Waits.giveTime(
        () -> endings.isTerminated() && runs.stream().noneMatch(Thread::isAlive), TO_STOP);
    endings.shutdownNow();
  }

  private void dispatch() {
    if (closed || !mayAct.getAsBoolean()) {
      return;
    }
    long now = System.currentTimeMillis();
    new Places(rules.places()).assign(tickets.values(), now);
    for (Ticket ticket : tickets.values()) {
      if (ticket.place != Ticket.Place.NONE && ticket.thread == null) {
        ticket.startedMillis = now;
        ticket.diary.beginRun();
        ticket.thread = new DaemonThreads("shardspark-request").newThread(() -> run(ticket));
        ticket.thread.start();
      } else if (ticket.place == Ticket.Place.EXPRESS && ticket.outgrown && !ticket.yields) {
        ticket.yields = true;
        Objects.requireNonNull(ticket.thread).interrupt();
      }
    }
  }

  private void run(Ticket ticket) {
    Outcome outcome = null;
    String failure = "";
    try {
      outcome = runner.run(ticket.order, ticket.diary);
    } catch (RuntimeException | Error e) {
      failure = Failure.of(e).message();
    }
    afterRun(ticket, outcome, failure);
  }

  private synchronized void afterRun(Ticket ticket, @Nullable Outcome outcome, String failure) {
    ticket.thread = null;
    ticket.place = Ticket.Place.NONE;
    if (closed) {
      return;
    }
    if (ticket.outcome != null) {
      endings.execute(() -> end(ticket));
    } else if (outcome != null) {
      decide(ticket, outcome);
    } else if (ticket.yields) {
      sendBack(ticket, "It has made way for a smaller request, and will resume.");
    } else if (++ticket.failedRuns < MAX_FAILED_RUNS) {
      long pause = rules.firstPause().toMillis() << (2 * (ticket.failedRuns - 1));
      ticket.notBeforeMillis = System.currentTimeMillis() + pause;
      sendBack(ticket, "It will resume in %s. %s".formatted(Words.time((double) pause), failure));
    } else {
      decide(ticket, Outcome.unproved(State.FAILED, failure));
    }
    dispatch();
  }

  private static void sendBack(Ticket ticket, String why) {
    ticket.yields = false;
    ticket.startedMillis = 0;
    ticket.diary.accept(why);
  }

  /** The first decision stands. */
  private void decide(Ticket ticket, Outcome outcome) {
    if (ticket.outcome == null && !closed) {
      ticket.outcome = outcome;
      if (ticket.thread == null) {
        endings.execute(() -> end(ticket));
      } else {
        ticket.thread.interrupt();
      }
    }
  }

  /** Nobody hears of an end until it is stored. */
  private void end(Ticket ticket) {
    Outcome outcome = Objects.requireNonNull(ticket.outcome);
    ticket.diary.accept("Ended: " + outcome.state() + ".");
    Standing last = ticket.diary.standing(outcome);
    String name = ticket.order.name();
    if (persist(name, () -> clerk.end(last))) {
      log.accept(
          "Request %s: %s after %s. %s"
              .formatted(name, last.state(), Words.time((double) last.ageMillis()), last.reason())
              .strip());
      retire(ticket, last).forEach(listener -> listener.complete(last));
      boolean unused = persist(name, () -> clerk.clear(name));
    }
  }

  /** Tries until the storage takes it. Returns false if the queue is closed first. */
  private boolean persist(String name, Runnable write) {
    for (int failures = 0; ; failures++) {
      try {
        if (mayAct.getAsBoolean()) {
          write.run();
          return true;
        }
      } catch (RuntimeException | Error e) {
        log.accept("Request %s cannot be ended yet. %s".formatted(name, Failure.of(e).message()));
      }
      try {
        Waits.backOff(failures);
      } catch (CancellationException closing) {
        return false;
      }
    }
  }

  private synchronized List<CompletableFuture<Standing>> retire(Ticket ticket, Standing last) {
    tickets.remove(ticket.order.name());
    endCounts.merge(last.state(), 1L, Long::sum);
    latestEnds.addFirst(last);
    if (latestEnds.size() > REMEMBERED_ENDS) {
      latestEnds.removeLast();
    }
    return List.copyOf(ticket.listeners);
  }

  @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
  private synchronized void forget(Ticket ticket, CompletableFuture<Standing> listener) {
    ticket.listeners.remove(listener);
  }
}
