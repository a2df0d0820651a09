package org.shardspark.internal.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.program.Checkpoint;
import org.shardspark.internal.program.DeferredProof;
import org.shardspark.internal.program.Report;
import org.shardspark.internal.program.WorkFile;
import org.shardspark.internal.report.Failure;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ShardName;

class WireTest {
  @Test
  void resultsAndReportsSurviveTheTripToTheDriver() {
    Manifest.Shard entry =
        new Manifest.Shard(
            "digest",
            1L << 33,
            "Card",
            Map.of("prove", 0.25),
            Map.of("end", 7.0),
            new Manifest.Usage("7", 2, 1L << 34, 1L << 32));
    Checkpoint checkpoint = new Checkpoint(new ShardName("core", 7), new WorkFile("file", -1));
    DeferredProof proof = new DeferredProof("a.bin", List.of(1, 2), checkpoint.contents());
    Halt halt = new Halt(1L << 40, Map.of("HALT", 1L), List.of(new Halt.Kind("core", 8)), 9);

    assertThat(
            List.of(
                new ProofReceipt(entry, List.of(0, KOALA_BEAR.p() - 1), "It proves."),
                new ProofReceipt(entry, List.of(), null),
                new Report("a", new Report.Alive()),
                new Report("a", new Report.Deferred(List.of())),
                new Report("a", new Report.Deferred(List.of(proof))),
                new Report("a", new Report.Cut(checkpoint)),
                new Report("a", new Report.Halted(halt)),
                new Report(
                    "a",
                    new Report.Failed(
                        new Failure(Failure.Kind.INVALID, "Row \"7\"."), false, true))))
        .allSatisfy(
            sent -> assertThat(Wire.decode(Wire.encode(sent), sent.getClass())).isEqualTo(sent));
  }
}
