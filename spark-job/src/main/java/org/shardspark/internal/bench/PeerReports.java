package org.shardspark.internal.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.report.Failure;

/** What the peers in {@code benchmarks} printed. Their READMEs describe the reports. */
public final class PeerReports {
  private static final String MEDIAN = "medianMs";

  private final List<JsonNode> reports;

  private PeerReports(List<JsonNode> reports) {
    this.reports = reports;
  }

  public static PeerReports read(List<Path> files) {
    return new PeerReports(files.stream().map(PeerReports::parse).toList());
  }

  Optional<Measurement> kernel(String card, String name) {
    return on(card)
        .filter(report -> report.hasNonNull(name))
        .map(report -> Measurement.of(report.get("peer").asText(), median(report, name)))
        .findFirst();
  }

  Optional<Measurement> shard(String card, Digest mainCommitment) {
    ArrayNode words = JsonNodeFactory.instance.arrayNode();
    IntStream.range(0, Digest.LENGTH).map(mainCommitment::word).forEach(words::add);
    return on(card)
        .flatMap(
            report ->
                StreamSupport.stream(report.path("shards").spliterator(), false)
                    .filter(shard -> shard.path("mainCommitment").equals(words))
                    .map(shard -> measurement(report.get("peer").asText(), shard)))
        .findFirst();
  }

  private Stream<JsonNode> on(String card) {
    return reports.stream().filter(report -> report.get("card").asText().equals(card));
  }

  private static Measurement measurement(String peer, JsonNode shard) {
    Map<String, Double> stages = new LinkedHashMap<>();
    stages.put(Stage.COMMIT.label(), median(shard, "commit"));
    stages.put(Stage.LOGUP_GKR.label(), median(shard, "logupGkr"));
    stages.put(Stage.ZEROCHECK.label(), median(shard, "zerocheck"));
    List<String> last =
        shard.has(Stage.WHIR.label())
            ? List.of(Stage.REDUCTION.label(), Stage.WHIR.label())
            : List.of(StagePlot.OPENING);
    last.forEach(stage -> stages.put(stage, median(shard, stage)));
    return new Measurement(
        peer,
        median(shard, "prove"),
        median(shard, "upload"),
        stages,
        shard.at("/peakMemory/driverBytes").asLong());
  }

  private static double median(JsonNode parent, String name) {
    JsonNode median = parent.path(name).path(MEDIAN);
    if (!median.isNumber()) {
      throw new BadInputException(
          "A peer's report has no %s.%s. Run the peer again.".formatted(name, MEDIAN));
    }
    return median.asDouble();
  }

  private static JsonNode parse(Path file) {
    try {
      JsonNode report = new ObjectMapper().readTree(file.toFile());
      if (!report.hasNonNull("peer") || !report.hasNonNull("card")) {
        throw new BadInputException(
            file
                + " names no peer and card. Give a report of benchmarks/sp1-gpu or benchmarks/openvm-gpu.");
      }
      return report;
    } catch (IOException e) {
      throw new BadInputException(file + " cannot be read: " + Failure.sentence(e), e);
    }
  }
}
