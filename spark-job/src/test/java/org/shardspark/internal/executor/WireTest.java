package org.shardspark.internal.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.report.Failure;

class WireTest {
  @Test
  void everyOutcomeSurvivesTheTripToTheDriver() {
    Manifest.Shard entry =
        new Manifest.Shard(
            "digest",
            1L << 33,
            "Card",
            Map.of("prove", 0.25),
            Map.of("end", 7.0),
            new Manifest.Usage("7", 2, 1L << 34, 1L << 32));
    List<ShardOutcome> outcomes =
        List.of(
            new ShardOutcome.Proved(entry, List.of(0, KOALA_BEAR.p() - 1), "It proves."),
            new ShardOutcome.Kept(entry, List.of()),
            new ShardOutcome.Executed(),
            new ShardOutcome.Failed(new Failure(Failure.Kind.INVALID, "Row \"7\" is wrong.")));

    assertThat(outcomes)
        .map(sent -> Wire.decode(Wire.encode(sent), ShardOutcome.class))
        .isEqualTo(outcomes);
  }
}
