package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.shardspark.internal.service.Caller.get;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.report.SystemException;
import org.shardspark.internal.service.front.Address;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.status.CardUse;
import org.shardspark.internal.service.status.Snapshot;

class OperatorPagesTest extends ServiceFixture {
  @Test
  void metricsCountTheRequestsAndTheCards() {
    alice.ending(alice.ask(""));
    alice.ending(alice.ask("faults"));
    IntStream.range(0, Served.MAX_QUEUE).forEach(i -> alice.ask("holds"));

    await()
        .untilAsserted(
            () ->
                assertThat(get(served.url("metrics")).body().lines())
                    .contains(
                        "shardspark_requests_running 3",
                        "shardspark_requests_waiting 1",
                        "shardspark_requests_proved_total 1",
                        "shardspark_requests_failed_total{state=\"faulted\"} 1",
                        "shardspark_requests_failed_total{state=\"expired\"} 0",
                        "shardspark_card_busy_seconds_total{card=\"0/gpu0\"} 2.5",
                        "shardspark_card_busy_share{card=\"0/gpu0\"} 0.0")
                    .anyMatch(
                        line -> line.matches("shardspark_oldest_request_seconds (?!0.0$).+")));
  }

  @Test
  void aCardsShareIsThatOfTheLastMinute() {
    CardUse use = new CardUse();
    for (int second = 0; second <= 120; second++) {
      use.add(Duration.ofSeconds(second).toNanos(), Map.of("card", Math.min(second, 75.0)));
    }

    assertThat(use.cards()).containsExactly(new Snapshot.Card("card", 75, 0.25));
  }

  @Test
  void aServiceWhoseClusterHasStoppedIsUnhealthyAndFailsNoRequest() {
    String id = alice.ask("holds");
    assertThat(get(served.url("health")).statusCode()).isEqualTo(200);

    served.cluster.up = false;
    served.cluster.release.completeExceptionally(new SystemException("It has stopped.", null));

    assertThat(get(served.url("health")).statusCode()).isEqualTo(503);
    assertThatThrownBy(served.service::await).hasMessageContaining("Spark has stopped");
    restart();
    served.cluster.release.complete(true);
    assertThat(alice.ending(id).proof()).isPresent();
  }

  @Test
  void pagesGiveAccessToNothingAndNeverQuoteAGuest() {
    String proved = alice.ask("");
    String faulted = alice.ask("faults");
    String open = alice.ask("holds");
    List<String> ids = List.of(proved, faulted, open);
    Stream.of(proved, faulted).forEach(alice::ending);

    String pages =
        Stream.concat(
                Stream.of("", "metrics"), ids.stream().map(id -> "requests/" + Order.nameOf(id)))
            .map(path -> get(served.url(path)).body())
            .collect(Collectors.joining());

    assertThat(pages)
        .contains("Reading &lt;script&gt;.elf", "Started.", "shardspark requests")
        .doesNotContain("<script", "alert", "panicked", "uploads/", "proofs/");
    assertThat(ids)
        .allSatisfy(
            id ->
                assertThat(pages)
                    .contains(Order.nameOf(id))
                    .doesNotContain(id.substring(Order.NAME_DIGITS)));
  }

  @Test
  void aPageThatOthersReachHidesAGuestsWordsAndLinksGoThroughTheProxy() {
    String id = alice.ask("faults");
    alice.ending(id);
    URI proxy = URI.create("https://prover.example.com/sp1/");

    restart(
        Served.policy(
            new Address(InetAddress.getLoopbackAddress(), 0, 0, proxy, null), BOTH, null));

    assertThat(get(served.url("requests/" + Order.nameOf(id))).body())
        .contains("faulted")
        .doesNotContain("alert");
    assertThat(alice.artifact(Caller.INPUT_TYPE).getUploadUrl()).startsWith(proxy + "uploads/");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:80, 200",
    "127.0.0.1, 200",
    "rebound.example.com, 403",
    "127.0.0.1.example.com, 403"
  })
  void aLoopbackServiceAnswersOnlyToLoopbacksNames(String host, int status) throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), served.address().httpPort())) {
      socket
          .getOutputStream()
          .write("GET / HTTP/1.1\r\nHost: %s\r\n\r\n".formatted(host).getBytes(US_ASCII));

      assertThat(new String(socket.getInputStream().readNBytes(12), US_ASCII))
          .isEqualTo("HTTP/1.1 " + status);
    }
  }
}
