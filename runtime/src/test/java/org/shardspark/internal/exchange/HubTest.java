package org.shardspark.internal.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HubTest {
  private final Hub hub = new Hub(2, 2);
  private final Map<Integer, Object> answers = new HashMap<>();

  @Test
  void addsAGangsSumsOnceAllHaveCome() {
    send(3, 0, true, KOALA_BEAR.p() - 1, 5);
    send(0, 0, true, 100, 100);
    assertThat(answers).isEmpty();

    send(2, 0, true, 3, 6);

    assertThat(answers).containsOnlyKeys(2, 3);
    assertThat(answers.values())
        .allSatisfy(answer -> assertThat(answer).isEqualTo(new int[][] {{2, 11}}));
  }

  @Test
  void gathersInTheMembersOrder() {
    send(1, 0, false, 7, 8);
    send(0, 0, false);

    assertThat(answers.get(0)).isEqualTo(new int[][] {{}, {7, 8}});
  }

  @ParameterizedTest
  @CsvSource({"0, 0, true, 1", "1, 1, true, 1", "1, 0, false, 1", "1, 0, true, 2"})
  void aMessageOutOfStepEndsTheAttemptForAll(int task, int sequence, boolean isSum, int length) {
    send(2, 0, true, 1);
    send(0, 0, true, 1);

    send(task, sequence, isSum, new int[length]);

    assertThat(answers).containsKeys(0, 2, task);
    assertThat(answers.values())
        .allSatisfy(answer -> assertThat(answer).asString().contains("out of step"));
  }

  @Test
  void afterItsAttemptItReleasesThoseWhoWaitAndAddsNothing() {
    send(0, 0, true, 1);

    hub.close();
    send(1, 0, true, 1);

    assertThat(answers).containsOnlyKeys(0, 1);
    assertThat(answers.values()).containsOnly("This attempt at the shard is over.");
  }

  private void send(int task, int sequence, boolean isSum, int... words) {
    hub.receive(
        new Message(task, sequence, isSum, words).encode(), answer -> answers.put(task, answer));
  }
}
