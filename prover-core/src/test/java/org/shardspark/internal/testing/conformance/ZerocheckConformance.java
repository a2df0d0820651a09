package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.zerocheck.ConstraintSums;
import org.shardspark.internal.backend.zerocheck.ConstraintWeights;
import org.shardspark.internal.backend.zerocheck.FoldedTable;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainChip;
import org.shardspark.internal.testing.plain.PlainRounds;

/** The part of {@link BackendConformance} on {@link ZerocheckOperations} over rows. */
abstract class ZerocheckConformance extends WorkspaceFixture {
  @ParameterizedTest
  @MethodSource("smallShards")
  void evaluatesColumns(TestShard source) {
    PlainShard shard = PlainShard.of(source);
    Tables tables = shard.upload(workspace);
    Point point = samples.point(shard.logRows());
    List<Ext> expected = new ArrayList<>();
    for (Tables.Table table : tables.tables()) {
      List<Ext[]> rows = shard.rows(table);
      IntStream.range(0, table.chip().width())
          .forEach(
              c ->
                  expected.add(
                      new Mle(KOALA_BEAR, rows.stream().map(row -> row[c]).toList())
                          .evaluate(point)));
    }

    assertThat(workspace.zerocheck().evaluateColumns(tables, point))
        .containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @MethodSource("smallShards")
  void sumsConstraints(TestShard source) {
    checkSums(workspace, source, PlainShard.of(source).logRows() / 2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void sumsConstraintsInLeanModeAndShowsAnyFold(int rounds) {
    try (Workspace lean = backend().open(KOALA_BEAR, Footprint.onlyLean(ROOM))) {
      checkSums(lean, TestMachines.awkward(8), rounds);
    }
  }

  /** The sums are stopped after some {@code early} rounds, and resumed from what is left. */
  private void checkSums(Workspace on, TestShard source, int early) {
    PlainShard shard = PlainShard.of(source);
    Tables tables = shard.upload(on);
    List<Integer> publicValues = source.main().publicValues();
    Point point = samples.point(shard.logRows());
    List<ConstraintWeights> weights = new ArrayList<>();
    List<PlainRounds.Table> plainTables = new ArrayList<>();
    for (Tables.Table table : tables.tables()) {
      PlainChip chip = PlainChip.withRandomWeights(table.chip(), publicValues, samples);
      weights.add(chip.weights());
      plainTables.add(
          new PlainRounds.Table(
              shard.rows(table), KOALA_BEAR.zeros(table.chip().width()), chip::summand));
    }
    int degree = Parameters.MAX_CONSTRAINT_DEGREE;
    PlainRounds expected = new PlainRounds(KOALA_BEAR, plainTables, degree);

    List<FoldedTable> folded;
    try (ConstraintSums sums =
        on.zerocheck().constraintSums(tables, weights, publicValues, point, degree)) {
      expected.checkWeighted(sums, point, early, samples);
      folded = sums.remaining();
    }
    assertLeft(folded, expected);

    Point rest = point.withoutLast(early);
    ConstraintSums resumed =
        on.zerocheck().resumeConstraintSums(folded, weights, publicValues, rest, degree);
    expected.checkWeighted(resumed, rest, rest.dimension(), samples);
    assertLeft(resumed.remaining(), expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 64, 128, 256, 512, 1024})
  void sumsConstraintsInEachRegisterTier(int tier) {
    sumsConstraints(TestMachines.registerTiers(List.of(tier)));
  }

  private static void assertLeft(List<FoldedTable> actual, PlainRounds expected) {
    assertThat(actual).hasSameSizeAs(expected.tables());
    for (int t = 0; t < actual.size(); t++) {
      List<Ext[]> rows = expected.tables().get(t).rows();
      assertThat(actual.get(t).height()).isEqualTo(rows.size());
      assertThat(actual.get(t).cells())
          .isEqualTo(
              IntStream.range(0, actual.get(t).chip().width())
                  .boxed()
                  .flatMap(column -> rows.stream().map(row -> row[column]))
                  .toList());
    }
  }
}
