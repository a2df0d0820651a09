package org.shardspark.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.shardspark.internal.failure.BadInputException;

/** Runs that want one thing. One that is refused has lost. */
public final class Race {
  private final List<Integer> winners = new CopyOnWriteArrayList<>();
  private final IntConsumer run;

  /** {@code run} is given the runner's number. */
  public Race(IntConsumer run) {
    this.run = run;
  }

  public Runnable runner(int number) {
    return () -> {
      try {
        run.accept(number);
        winners.add(number);
      } catch (BadInputException lost) {
        assertThat(lost.getMessage()).containsAnyOf("another", "new or empty", "has claimed");
      }
    };
  }

  /** Each on a thread of its own. */
  public Race startTogether(int runners) {
    Phaser start = new Phaser(runners);
    IntStream.range(0, runners)
        .mapToObj(
            number ->
                CompletableFuture.runAsync(
                    () -> {
                      start.arriveAndAwaitAdvance();
                      runner(number).run();
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    return this;
  }

  public int onlyWinner() {
    assertThat(winners).hasSize(1);
    return winners.get(0);
  }
}
