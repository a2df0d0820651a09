package org.shardspark.internal.service.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.program.GuestLog;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.service.state.DriverLock;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;
import org.shardspark.internal.service.state.StateFolder;
import org.shardspark.internal.service.state.Upload;
import org.shardspark.internal.storage.HadoopFolder;

/** A queue of two places. Each run waits until the test ends it. */
class RequestQueueTest {
  private record Run(Watcher progress, CompletableFuture<Outcome> end) {}

  private final Map<String, Run> runs = new ConcurrentHashMap<>();
  private final AtomicInteger begun = new AtomicInteger();
  private final AtomicInteger accepted = new AtomicInteger();
  @TempDir Path folder;
  private DriverLock lock;
  private RequestQueue queue;

  @BeforeEach
  void open() {
    StateFolder state = new StateFolder(HadoopFolder.at(folder.toUri(), new Configuration(false)));
    lock = state.lock(line -> {});
    queue =
        new RequestQueue(
            new RequestQueue.Rules(2, 1000, Duration.ZERO),
            new Clerk(state, line -> {}),
            this::run,
            () -> true,
            line -> {});
  }

  @AfterEach
  void close() {
    queue.close();
    lock.close();
  }

  @Test
  void aSmallRequestPassesAnyNumberOfLargeOnes() {
    List<String> large = Stream.generate(() -> accept("a")).limit(20).toList();
    awaitRunning(large.get(0), large.get(1), large.get(2));
    outgrow(large.get(2));
    awaitRunning(large.get(0), large.get(1), large.get(19));

    String small = accept("a");
    outgrow(large.get(19));
    awaitRunning(large.get(0), large.get(1), small);
    assertThat(end(small, Outcome.proved(1)).state()).isEqualTo(State.PROVED);

    awaitRunning(large.get(0), large.get(1), large.get(18));
    end(large.get(0), Outcome.proved(1));
    awaitRunning(large.get(1), large.get(2), large.get(18));
  }

  @Test
  void aLargeRequestKeepsTheExpressPlaceWhileNoOtherWantsIt() {
    List<String> large = Stream.generate(() -> accept("a")).limit(3).toList();
    awaitRunning(large.toArray(String[]::new));

    outgrow(large.get(2));
    end(large.get(0), Outcome.proved(1));
    String next = accept("a");

    awaitRunning(large.get(1), large.get(2), next);
    assertThat(begun).hasValue(4);
  }

  @Test
  void aFreePlaceGoesToTheSignerThatHoldsFewest() {
    List<String> many = Stream.generate(() -> accept("a")).limit(5).toList();
    String other = accept("b");
    awaitRunning(many.get(0), many.get(1), many.get(2));

    end(many.get(0), Outcome.proved(1));

    awaitRunning(many.get(1), many.get(2), other);
  }

  @Test
  void aDeadlineEndsARequestThatRunsOrWaits() {
    List<String> late = Stream.generate(() -> accept("a", 1)).limit(4).toList();

    queue.tick();

    assertThat(late)
        .allSatisfy(name -> assertThat(awaitEnd(name).state()).isEqualTo(State.EXPIRED));
    awaitRunning();
  }

  @Test
  void aRunThatFailsIsResumedAFewTimes() {
    String name = accept("a");

    for (int run = 1; run <= RequestQueue.MAX_FAILED_RUNS; run++) {
      int count = run;
      await().until(() -> begun.get() == count);
      runOf(name).end().completeExceptionally(new SystemException("The storage is down.", null));
    }

    Standing last = awaitEnd(name);
    assertThat(last.state()).isEqualTo(State.FAILED);
    assertThat(last.reason()).isEqualTo("The storage is down.");
  }

  @Test
  void whatIsKeptOfATalkativeRequestIsBounded() {
    String name = accept("a");
    awaitRunning(name);
    for (int i = 0; i < 1000; i++) {
      runOf(name).progress().accept("event " + i);
      runOf(name).progress().accept(GuestLog.marked(i + "x".repeat(10_000)));
    }

    Standing last = end(name, Outcome.unproved(State.FAULTED, "long\n".repeat(10_000)));

    assertThat(last.timeline())
        .hasSize(100)
        .extracting(Standing.Event::text)
        .contains("Started.", "event 999");
    assertThat(last.lastWords())
        .hasSize(20)
        .last()
        .asString()
        .startsWith("999x")
        .hasSizeLessThan(600);
    assertThat(last.reason()).hasLineCount(40);
    assertThat(queue.find(name)).as("as it is stored").contains(last);
  }

  private Outcome run(Order order, Watcher progress) {
    Run run = new Run(progress, new CompletableFuture<>());
    runs.put(order.name(), run);
    begun.incrementAndGet();
    try {
      return Waits.result(run.end());
    } finally {
      runs.remove(order.name());
    }
  }

  private String accept(String signer) {
    return accept(signer, Long.MAX_VALUE);
  }

  private String accept(String signer, long deadline) {
    String name = "%016x".formatted(accepted.incrementAndGet());
    queue.accept(
        new Order(
            name,
            signer,
            "",
            "",
            Goal.Mode.CORE,
            0,
            deadline,
            1,
            new Upload(name, "", 1, 0, signer, 0),
            0));
    return name;
  }

  private void outgrow(String name) {
    IntStream.rangeClosed(0, Places.EXPRESS_SHARDS)
        .forEach(shard -> runOf(name).progress().shardDone());
    queue.tick();
  }

  private Standing end(String name, Outcome outcome) {
    runOf(name).end().complete(outcome);
    return awaitEnd(name);
  }

  private Standing awaitEnd(String name) {
    return queue.awaitEnd(queue.find(name).orElseThrow(), Duration.ofMinutes(1)).join();
  }

  private Run runOf(String name) {
    return Objects.requireNonNull(runs.get(name));
  }

  private void awaitRunning(String... names) {
    await()
        .pollDelay(Duration.ZERO)
        .untilAsserted(() -> assertThat(runs.keySet()).containsExactlyInAnyOrder(names));
  }
}
