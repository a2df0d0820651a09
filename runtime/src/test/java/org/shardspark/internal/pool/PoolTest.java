package org.shardspark.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.Waits;

class PoolTest {
  private static final int BUDGET = 6;

  private final List<String> closed = new CopyOnWriteArrayList<>();
  private final Set<String> unsound = new HashSet<>();
  private final Queue<Runnable> timers = new ArrayDeque<>();
  private final Pool<String, String> pool =
      new Pool<>(
          BUDGET,
          new Pool.Keeper<>() {
            @Override
            public long bytes(String value) {
              return value.length();
            }

            @Override
            public void close(String value) {
              closed.add(value);
            }

            @Override
            public boolean isSound(String value) {
              return !unsound.contains(value);
            }
          });

  @Test
  void holdersOfOneKeyShareOneValueUntilTheLastHasLeft() {
    Lease<String> first = pool.share("key", () -> "first", timers::add);
    Lease<String> second = pool.share("key", () -> "second", timers::add);
    assertThat(second.get()).isEqualTo("first");

    first.close();
    first.close();
    pool.closeIdle();
    second.close();
    assertThat(closed).isEmpty();

    timers.remove().run();
    assertThat(closed).containsExactly("first");
  }

  @Test
  void aValueThatIsUsedAgainOutlivesItsFirstTimer() {
    use("key", "first");
    assertThat(use("key", "second")).isEqualTo("first");

    timers.remove().run();
    assertThat(closed).isEmpty();
    timers.remove().run();
    assertThat(closed).containsExactly("first");
  }

  @Test
  void pastTheBudgetTheLeastRecentlyUsedGoButNeverTheLast() {
    List.of("aa", "bb", "cc", "aa").forEach(value -> use(value, value));
    assertThat(closed).isEmpty();

    use("ddd", "ddd");
    assertThat(closed).containsExactly("bb", "cc");

    use("long", "longer than all");
    assertThat(closed).containsExactly("bb", "cc", "aa", "ddd");
  }

  @Test
  void aBorrowedValueIsItsHoldersAloneAndOneThatHasBrokenIsNotLentAgain() {
    try (Lease<String> first = borrow("a");
        Lease<String> second = borrow("b")) {
      assertThat(List.of(first.get(), second.get())).containsExactly("a", "b");
    }
    unsound.add("a");

    try (Lease<String> third = borrow("c")) {
      assertThat(third.get()).isEqualTo("b");
      unsound.add("b");
    }
    assertThat(closed).containsExactly("a", "b");
  }

  @Test
  void aFailureToOpenIsItsOpenersAlone() {
    BadInputException failure = new BadInputException("damaged");
    Semaphore joined = new Semaphore(0);
    Supplier<String> failing =
        () -> {
          Waits.permit(joined);
          throw failure;
        };

    try (Lease<String> damaged = pool.share("key", failing);
        Lease<String> whole = pool.share("key", () -> "whole")) {
      joined.release();
      assertThat(whole.get()).isEqualTo("whole");
      assertThatThrownBy(damaged::get).isSameAs(failure);
    }
  }

  @Test
  void aValueThatIsClosedWhileItOpensIsWaitedFor() {
    Semaphore opens = new Semaphore(0);
    CompletableFuture<List<String>> afterwards = new CompletableFuture<>();
    pool.share(
            "key",
            () -> {
              Waits.permit(opens);
              return "late";
            })
        .close();

    pool.closeIdle();
    pool.afterClosings(() -> afterwards.complete(List.copyOf(closed)));
    assertThat(afterwards).isNotDone();

    opens.release();
    assertThat(afterwards.join()).containsExactly("late");
  }

  private Lease<String> borrow(String value) {
    return pool.borrow("key", () -> value, Pool.NEVER);
  }

  private String use(String key, String value) {
    try (Lease<String> lease = pool.share(key, () -> value, timers::add)) {
      return lease.get();
    }
  }
}
