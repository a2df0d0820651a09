package org.shardspark.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.executor.ExecutorState;

class LoadTest {
  private final Load load = new Load();

  @Test
  void aRequestThatEndsTakesItsUnfinishedItemsAway() {
    Load.Share first = load.join();
    Load.Share second = load.join();
    first.submitted(5);
    second.submitted(2);
    second.arrived();
    assertThat(List.of(load.requests(), load.items())).containsExactly(2, 6);
    first.close();
    first.arrived();
    assertThat(List.of(load.requests(), load.items())).containsExactly(1, 1);
  }

  @Test
  void aLateReplyTurnsNoClockBackAndALostExecutorIsForgotten() {
    load.hear(new ExecutorState.Status("1", "", Map.of("gpu0", 7.0)));
    load.hear(new ExecutorState.Status("1", "", Map.of("gpu0", 6.0)));
    load.hear(new ExecutorState.Status("2", "", Map.of("gpu1", 3.0)));
    assertThat(load.cardSeconds(id -> true)).isEqualTo(Map.of("1/gpu0", 7.0, "2/gpu1", 3.0));
    assertThat(load.cardSeconds("2"::equals)).isEqualTo(Map.of("2/gpu1", 3.0));
  }
}
