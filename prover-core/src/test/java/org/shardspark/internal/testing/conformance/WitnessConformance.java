package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.rows.StackedColumn;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.openvm.format.SegmentProofs;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.singlestep.ChipColumns;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.testing.DeviceOnly;
import org.shardspark.internal.testing.Traces;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestSegment;
import org.shardspark.internal.testing.machines.TestSegments;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.trace.HostColumn;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.Witness;

/** The part of {@link BackendConformance} on witnesses whose cells only the device has. */
abstract class WitnessConformance extends WorkspaceFixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void readsShortAndTallColumnsBack(int logLanes) {
    List<TracePacker.Table> tables =
        IntStream.of(2, 1, 9001, 8)
            .mapToObj(
                rows ->
                    new TracePacker.Table("", List.of(samples.cells(rows), samples.cells(rows))))
            .toList();
    Witness witness = new DeviceOnly(TracePacker.pack(List.of(), tables));
    Matrix stacked = witness.stack(workspace.rows(), 6, logLanes).matrix();

    List<List<HostColumn>> read =
        StackedColumn.readable(witness, workspace.rows(), stacked, logLanes);

    assertThat(read).hasSameSizeAs(tables);
    for (int t = 0; t < tables.size(); t++) {
      assertThat(cells(read.get(t))).containsExactlyElementsOf(tables.get(t).columns());
    }
  }

  @Test
  void makesTheSameProofOfAShard() {
    TestShard shard = TestMachines.tiny();
    try (var prover = shard.prover(backend())) {
      ShardProof proof = prover.prove(new DeviceOnly(shard.main()), ProofOptions.DEFAULT).proof();

      assertThat(ShardProofs.CODEC.encode(proof))
          .isEqualTo(
              ShardProofs.CODEC.encode(prover.prove(shard.main(), ProofOptions.DEFAULT).proof()));
    }
  }

  @Test
  void makesTheSameProofOfASegmentWithATableBelowOneBlock() {
    TestSegment segment =
        TestSegments.all().stream()
            .filter(
                each ->
                    each.shape().tables().stream()
                        .anyMatch(t -> t.logHeight() < each.shape().logRows(t)))
            .findFirst()
            .orElseThrow();
    try (var prover = segment.prover(backend())) {
      SegmentProof proof =
          prover.prove(new DeviceOnly(segment.main()), ProofOptions.DEFAULT).proof();

      assertThat(SegmentProofs.CODEC.encode(proof))
          .isEqualTo(
              SegmentProofs.CODEC.encode(
                  prover.prove(segment.main(), ProofOptions.DEFAULT).proof()));
    }
  }

  @Test
  void makesTheSameReportOfTheCheck() {
    Subject subject = Subject.of(TestMachines.tiny());
    ShardChecker checker =
        new ShardChecker(
            subject.field(),
            /* exactLengths= */ false,
            subject.preprocessed(),
            (tables, publicValues) -> subject.members());
    PackedTrace spoiled =
        Traces.changed(
            subject.main(),
            tables ->
                tables.values().stream()
                    .flatMap(List::stream)
                    .filter(column -> column.length > 0)
                    .forEach(column -> column[column.length - 1] = 12_345));

    CheckReport report = checker.check(backend(), 0, new DeviceOnly(spoiled));

    assertThat(report.constraints()).isNotEmpty();
    assertThat(report.tuples()).isNotEmpty();
    assertThat(report).isEqualTo(checker.check(backend(), 0, spoiled));
  }

  @Test
  void lendsTheSameColumnsToASingleStep() {
    TestShard shard = TestMachines.tiny();
    for (Chip chip : shard.machine().chips()) {
      List<int[]> lent =
          ChipColumns.lend(
              backend(),
              new DeviceOnly(shard.main()),
              shard.preprocessed(),
              chip,
              (columns, publicValues) -> cells(columns));

      assertThat(lent)
          .hasSize(chip.width())
          .containsExactlyElementsOf(
              cells(ChipColumns.onHost(shard.main(), shard.preprocessed(), chip.name())));
    }
  }

  private static List<int[]> cells(List<HostColumn> columns) {
    return columns.stream()
        .map(column -> IntStream.range(0, column.height()).map(column::get).toArray())
        .toList();
  }
}
