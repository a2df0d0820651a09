package org.shardspark.internal.check;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.testing.Segments;
import org.shardspark.internal.trace.PackedTrace;

class SegmentCheckerTest {
  private static final Buses SIGNED = new Buses(/* signedSends= */ true, /* exactLengths= */ true);

  private final Batch mixture = Batch.open(new LocalFolder(Segments.MIXTURE));
  private final PackedTrace shard = mixture.readShard(0, ByteBuffer::allocate);

  @Test
  void theStoredSegmentsPass() {
    Batch example = Batch.open(new LocalFolder(Segments.EXAMPLE));

    assertThatCode(() -> check(mixture, shard)).doesNotThrowAnyException();
    assertThatCode(() -> check(example, example.readShard(0, ByteBuffer::allocate)))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | 0 | Constraint 0 fails on row 0 of chip Fibonacci: it is 1, not 0.
          7 | 0 | Constraint 2 fails on row 6 of chip Fibonacci: it is 2013265920, not 0.
          """)
  void theFirstRowAndTheNextAreRead(int row, int column, String sentence) {
    assertViolation(Segments.spoil(shard, "Fibonacci", row, column)).isEqualTo(sentence);
  }

  /** The third public value of each chip is what its last row ends in. */
  @ParameterizedTest
  @CsvSource({"2, Fibonacci:", "5, FibonacciSelector:"})
  void eachChipReadsItsOwnPublicValues(int index, String chip) {
    List<Integer> values = new ArrayList<>(shard.publicValues());
    values.set(index, values.get(index) + 1);

    assertViolation(new PackedTrace(values, shard.tables(), shard.body()))
        .contains("fails on row 31 of chip " + chip);
  }

  @Test
  void aNegativeMultiplicityReceives() {
    assertViolation(Segments.spoil(shard, "DummyInteraction-2", 0, 0))
        .matches(
            "The tuple .* on bus 0 does not balance: its receives exceed its sends by 1. It is sent by .* and received by lookup 0 on row 0 of chip DummyInteraction-2.");
  }

  /** Each row sends x·x and receives the next row's y. A strip has 256 rows. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 256, 512})
  void theFirstRowFollowsTheLastAndALookupNeedNotBeAffine(int height) {
    List<Node> nodes =
        List.of(
            new Node(Op.MAIN, 0, 0),
            new Node(Op.MUL, 0, 0),
            new Node(Op.MAIN_NEXT, 1, 0),
            new Node(Op.SUB, 1, 2),
            new Node(Op.CONST, 1, 0),
            new Node(Op.NEG, 4, 0));
    Air air =
        new Air(
            BABY_BEAR,
            nodes,
            List.of(3),
            List.of(new Lookup(0, true, 4, List.of(1)), new Lookup(0, true, 5, List.of(2))));
    int[] x = IntStream.range(0, height).map(row -> 50_000 + row).toArray();
    int[] y =
        IntStream.range(0, height)
            .map(row -> BABY_BEAR.power(x[Math.floorMod(row - 1, height)], 2))
            .toArray();

    check(air, SIGNED, x, y);
    y[0]--;

    assertThatThrownBy(() -> check(air, SIGNED, x, y))
        .hasMessageStartingWith("Constraint 0 fails on row " + (height - 1) + " ");
  }

  @Test
  void aZeroAtATuplesEndCountsOnlyWhereLengthsDo() {
    List<Node> nodes =
        List.of(new Node(Op.MAIN, 0, 0), new Node(Op.CONST, 0, 0), new Node(Op.NEG, 0, 0));
    Air air =
        new Air(
            BABY_BEAR,
            nodes,
            List.of(),
            List.of(new Lookup(0, true, 0, List.of(0)), new Lookup(0, true, 2, List.of(0, 1))));
    int[] column = {7};

    check(air, new Buses(/* signedSends= */ true, /* exactLengths= */ false), column);

    assertThatThrownBy(() -> check(air, SIGNED, column)).hasMessageContaining("does not balance");
  }

  private AbstractStringAssert<?> assertViolation(PackedTrace spoiled) {
    return assertThatThrownBy(() -> check(mixture, spoiled))
        .isInstanceOf(InvalidException.class)
        .message();
  }

  private static void check(Batch batch, PackedTrace trace) {
    TraceChecker.check(
        batch.program().tables(batch.readPreprocessed(ByteBuffer::allocate), trace), 2);
  }

  private static void check(Air air, Buses buses, int[]... columns) {
    PackedTrace trace =
        TracePacker.pack(List.of(), List.of(new TracePacker.Table("Only", List.of(columns))));
    TraceChecker.check(
        Table.ofChips(
            List.of(new Chip("Only", 0, columns.length, air)),
            buses,
            TracePacker.pack(List.of(), List.of()),
            trace,
            chip -> List.of()),
        1);
  }
}
