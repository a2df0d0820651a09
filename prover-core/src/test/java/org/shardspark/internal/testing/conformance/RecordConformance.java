package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.check.Member;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.singlestep.ChipColumns;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.testing.backends.Team;
import org.shardspark.internal.testing.machines.RandomRows;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.trace.Derivation;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.Witness;

/** The part of {@link BackendConformance} on row programs and the witnesses that they fill. */
abstract class RecordConformance extends WorkspaceFixture {
  private final TestShard shard = TestMachines.tiny();

  @ParameterizedTest
  @CsvSource({
    "KOALA_BEAR, 1, 2000, 1, 50, 64",
    "KOALA_BEAR, 2, 150, 1, 1025, 1056",
    "KOALA_BEAR, 3, 300, 24, 11, 288",
    "KOALA_BEAR, 4, 300, 3, 0, 7",
    "KOALA_BEAR, 5, 1, 1, 1, 1",
    "KOALA_BEAR, 6, 10, 1, 0, 0",
    "BABY_BEAR, 7, 1000, 2, 16, 33"
  })
  void runsARandomProgram(Field field, long seed, int width, int rows, int records, int height) {
    use(field);
    RandomRows random = new RandomRows(field, seed, width, rows, records, height);

    assertCells(random.witness(), random.cells());
  }

  @Test
  void laysTablesOfEveryKindEndToEnd() {
    RandomRows random = new RandomRows(KOALA_BEAR, 8, 7, 2, 5, 13);
    int[] packed = samples.cells(9);
    PackedTrace trace =
        TracePacker.pack(List.of(), List.of(new TracePacker.Table("Packed", List.of(packed))));
    List<RecordedWitness.Table> tables =
        List.of(
            random.table(),
            new RecordedWitness.Derived("Derived", 5, 3),
            new RecordedWitness.Packed(trace),
            new RecordedWitness.Derived("Empty", 0, 3),
            random.table());

    assertCells(
        new RecordedWitness(List.of(), tables, random.witness().shared(), Derivation.NONE),
        Stream.of(random.cells(), new int[15], packed, random.cells())
            .flatMapToInt(IntStream::of)
            .toArray());
  }

  @Test
  void provesWithThePublicValuesThatAreDerived() {
    byte[] expected = ShardProofs.CODEC.encode(shard.prove(backend()));

    try (var prover = shard.prover(backend())) {
      assertThat(ShardProofs.CODEC.encode(prover.prove(deriving(), ProofOptions.DEFAULT).proof()))
          .isEqualTo(expected);
    }
    assertThat(Team.prove(backend(), shard, deriving(), 2, UnaryOperator.identity()))
        .extracting(ShardProofs.CODEC::encode)
        .containsExactly(expected, expected);
  }

  @Test
  void checksWithThePublicValuesThatAreDerived() {
    ShardChecker checker =
        new ShardChecker(
            KOALA_BEAR,
            /* exactLengths= */ false,
            shard.preprocessed(),
            (tables, publicValues) ->
                Subject.of(shard).members().stream()
                    .map(member -> new Member(member.chip(), publicValues, List.of()))
                    .toList());

    assertThat(checker.check(backend(), 0, deriving()).valid()).isTrue();
    assertThat(checker.check(backend(), 0, withoutPublicValues(Derivation.NONE)).valid()).isFalse();
  }

  @Test
  void lendsThePublicValuesThatAreDerived() {
    List<Integer> lent =
        ChipColumns.lend(
            backend(),
            deriving(),
            shard.preprocessed(),
            shard.machine().chips().get(0),
            (columns, publicValues) -> publicValues);

    assertThat(lent).isEqualTo(shard.main().publicValues());
  }

  private void assertCells(Witness witness, int[] expected) {
    int[] cells = workspace.rows().download(witness.stack(workspace.rows(), 5, 0).matrix());

    assertThat(Arrays.mismatch(cells, Arrays.copyOf(expected, (expected.length + 31) / 32 * 32)))
        .as("the first wrong cell")
        .isEqualTo(-1);
  }

  private Witness deriving() {
    return withoutPublicValues(
        new Derivation() {
          @Override
          public List<Integer> complete(Witness.Device device, Matrix main, Witness witness) {
            return shard.main().publicValues();
          }

          @Override
          public long stagingBytes(Witness witness) {
            return 0;
          }
        });
  }

  private Witness withoutPublicValues(Derivation derivation) {
    PackedTrace main = shard.main();
    List<RecordedWitness.Table> tables = new ArrayList<>();
    for (int t = 0; t < main.tables().size(); t++) {
      tables.add(new RecordedWitness.Packed(main.slice(t, 0, main.tables().get(t).width())));
    }
    return new RecordedWitness(
        Collections.nCopies(main.publicValues().size(), 0), tables, Map.of(), derivation);
  }
}
