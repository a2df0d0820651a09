package org.shardspark.internal.service.front;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.service.queue.Clerk;
import org.shardspark.internal.service.queue.Outcome;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.StateFolder;
import org.shardspark.internal.service.state.Upload;
import org.shardspark.internal.storage.HadoopFolder;

class HoldTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void onlyAYoungRequestThatHasTheCardsToItselfIsHeld() {
    Clerk clerk =
        new Clerk(
            new StateFolder(HadoopFolder.at(folder.toUri(), new Configuration(false))), line -> {});
    try (RequestQueue queue =
        new RequestQueue(
            new RequestQueue.Rules(1, 2, MINUTE),
            clerk,
            (order, progress) -> Outcome.proved(1),
            () -> true,
            line -> {})) {
      Standing young = acceptedAt(Instant.now().plus(MINUTE), "1");
      Standing old = acceptedAt(Instant.now().minus(MINUTE), "2");
      Hold hold = new Hold(queue, () -> true);
      queue.resume(List.of(young));

      assertThat(hold.of(young, MINUTE)).isEqualTo(Hold.YOUTH);
      assertThat(hold.of(young, Duration.ofSeconds(4))).hasSeconds(2);
      assertThat(hold.of(old, MINUTE)).isZero();
      assertThat(new Hold(queue, () -> false).of(young, MINUTE)).isZero();
      CompletableFuture<Standing> held = queue.awaitEnd(young, MINUTE);
      queue.resume(List.of(old));
      assertThat(hold.of(young, MINUTE)).isZero();

      assertThat(held).isNotDone();
      queue.dismissListeners();
      assertThat(held).isCompletedWithValue(young);
    }
  }

  private static Standing acceptedAt(Instant time, String digit) {
    Upload input = new Upload("", "", 0, 0, "", 0);
    return Standing.accepted(
        new Order(
            digit.repeat(64), "", "", "", Goal.Mode.CORE, 0, 0, 0, input, time.toEpochMilli()));
  }
}
