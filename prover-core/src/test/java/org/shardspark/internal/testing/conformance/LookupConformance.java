package org.shardspark.internal.testing.conformance;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.backend.lookup.LookupFraction;
import org.shardspark.internal.backend.lookup.LookupOperations;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainCircuit;
import org.shardspark.internal.testing.plain.PlainColumn;

/** The part of {@link BackendConformance} on {@link LookupOperations}. */
abstract class LookupConformance extends WorkspaceFixture {
  @ParameterizedTest
  @MethodSource("smallShards")
  void sumsTheLayersOfALookupCircuit(TestShard source) {
    checkCircuit(workspace, source, 1);
  }

  /** A back end may then sum over lookups too, and its last family of them is not full. */
  @ParameterizedTest
  @ValueSource(ints = {7, 41})
  void sumsTheLayersOfACircuitOfManyLookups(int copies) {
    checkCircuit(workspace, TestMachines.awkward(6), copies);
  }

  @ParameterizedTest
  @MethodSource("smallShards")
  void sumsTheLayersOfALookupCircuitInLeanMode(TestShard source) {
    try (Workspace lean = backend().open(KOALA_BEAR, Footprint.onlyLean(ROOM))) {
      checkCircuit(lean, source, 3);
    }
  }

  private void checkCircuit(Workspace on, TestShard source, int copies) {
    PlainShard shard = PlainShard.of(source);
    Tables tables = shard.upload(on);
    List<LookupFraction> fractions = new ArrayList<>();
    for (int t = 0; t < tables.tables().size(); t++) {
      Chip chip = tables.tables().get(t).chip();
      PlainCircuit.randomFractions(t, chip.width(), copies * chip.air().lookups().size(), samples)
          .forEach(fractions::add);
    }

    PlainCircuit.of(
            KOALA_BEAR,
            tables.tables().stream().map(shard::rows).toList(),
            fractions,
            shard.logRows())
        .check(on.lookup().circuit(tables, fractions, shard.logRows()), samples);
  }

  /** Each table is its log height and its number of fractions. */
  static Stream<Arguments> circuits() {
    return Stream.of(
        Arguments.of(2, new int[][] {{2, 1}}),
        Arguments.of(5, new int[][] {{2, 1}}),
        Arguments.of(2, new int[][] {{5, 2}, {3, 1}, {2, 3}}),
        Arguments.of(6, new int[][] {{6, 4}}),
        Arguments.of(6, new int[][] {{7, 1}, {6, 0}, {4, 3}, {4, 2}, {3, 1}, {2, 11}}),
        Arguments.of(11, new int[][] {{10, 3}, {9, 1}, {8, 0}, {7, 5}, {5, 7}, {2, 33}}),
        Arguments.of(15, new int[][] {{14, 1}, {12, 3}, {4, 300}}));
  }

  @ParameterizedTest
  @MethodSource("circuits")
  void sumsTheLayersOfAJoinedCircuit(int logRows, int[][] tables) {
    use(BABY_BEAR);
    List<List<PlainColumn>> columns = new ArrayList<>();
    List<LookupFraction> fractions = new ArrayList<>();
    for (int[] table : tables) {
      int logHeight = table[0];
      // A table's columns lie in several matrices.
      List<PlainColumn> own =
          Stream.of(3, 2)
              .flatMap(count -> PlainColumn.random(workspace, samples, logHeight, count).stream())
              .toList();
      PlainCircuit.randomFractions(columns.size(), own.size(), table[1], samples)
          .forEach(fractions::add);
      columns.add(own);
    }
    List<List<Ext[]>> rows = columns.stream().map(own -> PlainColumn.rows(BABY_BEAR, own)).toList();

    LookupCircuit circuit =
        workspace
            .lookup()
            .joinedCircuit(columns.stream().map(PlainColumn::views).toList(), fractions, logRows);

    PlainCircuit.joined(BABY_BEAR, rows, fractions, logRows).check(circuit, samples);
  }
}
