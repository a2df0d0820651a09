package org.shardspark.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BusyClockTest {
  private long seconds;
  private final BusyClock clock = new BusyClock(() -> seconds * 1_000_000_000);

  @Test
  void countsOverlapsOnceAndGapsNever() {
    at(1, clock::enter);
    at(2, clock::enter);
    at(3, clock::leave);
    at(5, clock::leave);
    at(9, clock::enter);
    assertThat(clock.seconds()).isEqualTo(4);
    seconds = 11;
    assertThat(clock.seconds()).isEqualTo(6);
  }

  private void at(long time, Runnable event) {
    seconds = time;
    event.run();
  }
}
