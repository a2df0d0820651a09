package org.shardspark.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.hash.Digest;

class BenchmarkTest {
  private static final Digest COMMITMENT = Digest.read(new int[] {1, 2, 3, 4, 5, 6, 7, 8}, 0);
  private static final String REPORT =
      """
      {"peer": "peer <1>", "card": "H100", "dft": {"medianMs": 28},
       "shards": [{"mainCommitment": [1, 2, 3, 4, 5, 6, 7, 8], "prove": {"medianMs": 100},
         "upload": {"medianMs": 9}, "commit": {"medianMs": 40}, "logupGkr": {"medianMs": 30},
         "zerocheck": {"medianMs": 20}, "opening": {"medianMs": 10},
         "peakMemory": {"driverBytes": 5000000000}}]}
      """;

  @TempDir Path work;

  @Test
  void theMedianIsTheMiddleRunOrTheMeanOfTwo() {
    assertThat(Measurement.median(List.of(9, 1, 4), run -> run)).isEqualTo(4);
    assertThat(Measurement.median(List.of(9, 1, 4, 2), run -> run)).isEqualTo(3);
  }

  @Test
  void comparesOnlyTheSameTracesOnTheSameCard() throws IOException {
    PeerReports peers = read(REPORT);

    assertThat(peers.shard("H100", COMMITMENT)).map(Measurement::millis).contains(100.0);
    assertThat(peers.shard("H200", COMMITMENT)).isEmpty();
    assertThat(peers.shard("H100", Digest.read(new int[Digest.LENGTH], 0))).isEmpty();
    assertThat(peers.kernel("H100", "dft")).map(Measurement::millis).contains(28.0);
    assertThat(peers.kernel("H100", "merkle")).isEmpty();
  }

  @Test
  void aMissingTimeIsNotTakenForZero() throws IOException {
    PeerReports peers = read(REPORT.replace("zerocheck", "other"));

    assertThatThrownBy(() -> peers.shard("H100", COMMITMENT))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("zerocheck.medianMs");
  }

  @Test
  void aRowHasTheRatioAndTheDocumentedMembers() throws IOException {
    Row row = row();

    assertThat(row.text()).contains("2.50x", "commit 40.0", "peak 4.7 GiB");
    assertThat(row.json())
        .contains(
            Map.entry("case", "a&b"),
            Map.entry("card", "H100"),
            Map.entry("ours_ms", 40.0),
            Map.entry("peer", "peer <1>"),
            Map.entry("peer_ms", 100.0));
  }

  @Test
  void thePlotKeepsNamesAsTextAndJoinsTheOpeningsStages() throws IOException {
    assertThat(StagePlot.of(List.of(row())))
        .contains(">a&amp;b on H100<", ">peer &lt;1&gt;<")
        .containsPattern("width=\"165.0\" [^>]*#cc79a7");
  }

  @Test
  void openVmsPeerHasAReductionAndWhirInPlaceOfTheOpening() throws IOException {
    Optional<Measurement> peer =
        read(REPORT.replace("\"opening\"", "\"whir\": {\"medianMs\": 6}, \"reduction\""))
            .shard("H100", COMMITMENT);
    Map<String, Double> stages = Map.of("commit", 10.0, "reduction", 10.0, "whir", 20.0);
    Row row = new Row("segment", "H100", 1000, new Measurement("ours", 40, 1, stages, 0), peer);

    assertThat(row.text()).contains("zerocheck 20.0, reduction 10.0, whir 6.0");
    assertThat(StagePlot.of(List.of(row)))
        .contains(">reduction<", ">whir<")
        .doesNotContain(">opening<")
        .containsPattern("width=\"110.0\" [^>]*#d55e00");
  }

  private Row row() throws IOException {
    Map<String, Double> stages = Map.of("commit", 10.0, "jagged", 10.0, "basefold", 20.0);
    return new Row(
        "a&b",
        "H100",
        1000,
        new Measurement("ours", 40, 1, stages, 0),
        read(REPORT).shard("H100", COMMITMENT));
  }

  private PeerReports read(String report) throws IOException {
    return PeerReports.read(List.of(Files.writeString(work.resolve("peer.json"), report)));
  }
}
