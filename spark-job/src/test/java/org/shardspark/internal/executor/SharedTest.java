package org.shardspark.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.BadInputException;

class SharedTest {
  private final List<String> closed = new CopyOnWriteArrayList<>();
  private final Queue<Runnable> timers = new ArrayDeque<>();
  private final Shared<String, String> shared = new Shared<>(closed::add, timers::add);

  @Test
  void holdersOfOneKeyShareOneValueUntilTheLastHasLeft() {
    Lease<String> first = shared.lease("key", () -> "first");
    Lease<String> second = shared.lease("key", () -> "second");
    assertThat(second.get()).isEqualTo("first");

    first.close();
    first.close();
    shared.closeIdle();
    assertThat(closed).isEmpty();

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
  void anIdleValueClosesBeforeAnotherOpens() {
    use("old", "old");

    try (Lease<String> next = shared.lease("new", closed::toString)) {
      assertThat(next.get()).isEqualTo("[old]");
    }
    timers.remove().run();
    assertThat(closed).containsExactly("old");
  }

  @Test
  void aFailureToOpenKeepsItsTypeAndIsNotRemembered() {
    BadInputException failure = new BadInputException("damaged");
    try (Lease<String> lease =
        shared.lease(
            "key",
            () -> {
              throw failure;
            })) {
      assertThatThrownBy(lease::get).isSameAs(failure);
    }

    assertThat(use("key", "mended")).isEqualTo("mended");
  }

  private String use(String key, String value) {
    try (Lease<String> lease = shared.lease(key, () -> value)) {
      return lease.get();
    }
  }
}
