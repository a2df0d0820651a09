package org.shardspark.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.air.Op;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.trace.PackedTrace;

class SegmentCheckerTest {
  private static final Backend CPU = new CpuBackend(2);

  private final Batch mixture = Batch.open(new LocalFolder(Segments.MIXTURE));
  private final PackedTrace shard = mixture.readShard(0, ByteBuffer::allocate);

  @AfterAll
  static void closeBackend() {
    CPU.close();
  }

  @Test
  void theStoredSegmentPasses() {
    assertThat(check(shard).valid()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | 0 | Constraint 0 fails on row 0 of chip Fibonacci: it is 1, not 0.
          7 | 0 | Constraint 2 fails on row 6 of chip Fibonacci: it is -1, not 0.
          """)
  void theFirstRowAndTheNextAreRead(int row, int column, String sentence) {
    assertThat(check(Segments.spoil(shard, "Fibonacci", row, column)).text())
        .startsWith("Shard 0: " + sentence);
  }

  /** The third public value of each chip is what its last row ends in. */
  @ParameterizedTest
  @CsvSource({"2, Fibonacci:", "5, FibonacciSelector:"})
  void eachChipReadsItsOwnPublicValues(int index, String chip) {
    List<Integer> values = new ArrayList<>(shard.publicValues());
    values.set(index, values.get(index) + 1);

    assertThat(check(new PackedTrace(values, shard.tables(), shard.body())).text())
        .contains("fails on row 31 of chip " + chip);
  }

  @Test
  void aNegativeMultiplicityReceives() {
    assertThat(check(Segments.spoil(shard, "DummyInteraction-2", 0, 0)).text())
        .contains("on bus 0 does not balance: its receives exceed its sends by 1.")
        .containsPattern("received .* by lookup 0 on row 0 of chip DummyInteraction-2");
  }

  /** Each row sends x·x and receives the next row's y. A tile has 128 rows. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 128, 256})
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

    assertThat(check(air, /* exactLengths= */ true, x, y).valid()).isTrue();

    y[0]--;
    assertThat(check(air, /* exactLengths= */ true, x, y).text())
        .startsWith(
            """
            Shard 0: Constraint 0 fails on row %d of chip Only: it is 1, not 0.
              main[0] * main[0] - next(main[1])
              with main[0] = %d, next(main[1]) = %d
            """
                .formatted(height - 1, x[height - 1], y[0]));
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

    assertThat(check(air, /* exactLengths= */ false, column).valid()).isTrue();
    assertThat(check(air, /* exactLengths= */ true, column).tuples())
        .map(UnbalancedTuple::values)
        .containsExactly(List.of(7), List.of(7, 0));
  }

  private CheckReport check(PackedTrace trace) {
    return mixture
        .keyedMachine()
        .checker(mixture.readPreprocessed(ByteBuffer::allocate))
        .check(CPU, 0, trace);
  }

  private static CheckReport check(Air air, boolean exactLengths, int[]... columns) {
    Member only = new Member(new Chip("Only", 0, columns.length, air), List.of(), List.of());
    PackedTrace trace =
        TracePacker.pack(List.of(), List.of(new TracePacker.Table("Only", List.of(columns))));
    PackedTrace nothing = TracePacker.pack(List.of(), List.of());
    return new ShardChecker(BABY_BEAR, exactLengths, nothing, (tables, values) -> List.of(only))
        .check(CPU, 0, trace);
  }
}
