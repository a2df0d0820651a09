package org.shardspark.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Waits;

class TurnsTest {
  private final Turns turns = new Turns(2, new BusyClock(System::nanoTime));
  private final List<String> served = new CopyOnWriteArrayList<>();

  @Test
  void theUrgentGoFirstAndOneWhoGivesUpHoldsNobodyBack() throws InterruptedException {
    Resource held = turns.take(2, false);
    Thread quitter = queue("quitter", true);
    List<Thread> waiting =
        List.of(
            queue("shard 1", false),
            queue("node 1", true),
            queue("shard 2", false),
            queue("node 2", true));

    quitter.interrupt();
    quitter.join();
    held.close();
    for (Thread thread : waiting) {
      thread.join();
    }

    assertThat(served).containsExactly("quitter left", "node 1", "node 2", "shard 1", "shard 2");
  }

  @Test
  void aLargeTurnWaitsForAllTheSmallOnesInItsPlaces() throws InterruptedException {
    Resource first = turns.take(1, false);
    Resource second = turns.take(1, false);
    first.close();
    Thread large = queue("large", false);
    assertThat(served).isEmpty();

    second.close();
    large.join();

    assertThat(served).containsExactly("large");
  }

  private Thread queue(String name, boolean urgent) {
    Thread thread =
        new Thread(
            () -> {
              try {
                Resource turn = turns.take(2, urgent);
                served.add(name);
                turn.close();
              } catch (CancellationException e) {
                served.add(name + " left");
              }
            });
    thread.start();
    assertThat(Waits.until(() -> thread.getState() == Thread.State.WAITING, Duration.ofMinutes(1)))
        .isTrue();
    return thread;
  }
}
