package org.shardspark.internal.ptx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.compiler.Chunk;
import org.shardspark.internal.compiler.ChunkLimits;
import org.shardspark.internal.compiler.ConstraintCompiler;
import org.shardspark.internal.compiler.Instruction;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.testing.Example;
import org.shardspark.internal.testing.PlainChip;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.testing.TestMachines;

/** Runs generated code on the host, so that it is tested where there is no card. */
class ChunkPtxTest {
  private static final int POINTS = 4;
  private static final int HEIGHT = 3;

  private final Samples samples = new Samples(7);

  static Stream<Arguments> chipsAndFields() {
    Stream<Chip> real =
        Example.batch().machine().chips().stream()
            .filter(
                chip ->
                    Set.of("Add", "Byte", "DivRem", "Global", "Uint256Ops").contains(chip.name()));
    return Stream.concat(TestMachines.awkward().machine().chips().stream(), real)
        .flatMap(chip -> Stream.of(Arguments.of(chip, false), Arguments.of(chip, true)));
  }

  @ParameterizedTest
  @MethodSource("chipsAndFields")
  void computesTheChipsSummandAtEachPoint(Chip chip, boolean folded) {
    check(chip, folded, () -> folded ? samples.ext() : KOALA_BEAR.ext(samples.cell()));
  }

  @ParameterizedTest
  @MethodSource("chipsAndFields")
  void doesNotOverflowOnTheLargestRepresentatives(Chip chip, boolean folded) {
    int most = Montgomery.toCanonical(KOALA_BEAR, KOALA_BEAR.p() - 1);

    check(
        chip,
        folded,
        () -> folded ? new Ext(KOALA_BEAR, most, most, most, most) : KOALA_BEAR.ext(most));
  }

  @Test
  void keccakHasFarFewerShapesThanChunks() {
    Chip keccak =
        Example.batch().machine().chips().stream()
            .filter(chip -> chip.name().equals("KeccakPermute"))
            .findFirst()
            .orElseThrow();
    List<Chunk> chunks = ConstraintCompiler.compile(keccak, ChunkLimits.DEFAULT, false);

    assertThat(chunks.stream().map(chunk -> ChunkShape.of(chunk, keccak.mainWidth())).distinct())
        .hasSizeLessThan(chunks.size() / 3);
  }

  private void check(Chip chip, boolean folded, Supplier<Ext> cells) {
    Ext[][] rows = new Ext[HEIGHT + 1][chip.width()];
    Arrays.stream(rows, 0, HEIGHT).forEach(row -> Arrays.setAll(row, column -> cells.get()));
    Arrays.fill(rows[HEIGHT], KOALA_BEAR.zero());
    List<Integer> publicValues = Arrays.stream(samples.cells(256)).boxed().toList();
    PlainChip plain = PlainChip.withRandomWeights(chip, publicValues, samples);
    PtxMachine machine = load(plain, rows, folded);
    List<Chunk> chunks = ConstraintCompiler.compile(chip, ChunkLimits.DEFAULT, true);

    for (int point = 0; point < POINTS; point++) {
      // The second pair has one row.
      int row = point % 2 * 2;
      Ext x = KOALA_BEAR.ext(point == 0 ? 0 : point + 1);
      Ext[] atPoint = new Ext[chip.width()];
      Arrays.setAll(atPoint, column -> x.interpolate(rows[row][column], rows[row + 1][column]));
      machine.set("row", row);
      machine.set("point", point);

      assertThat(chunks.stream().map(chunk -> run(machine, chunk, chip, folded)).reduce(Ext::plus))
          .as("point %d", point)
          .contains(plain.summand(atPoint));
    }
  }

  private static PtxMachine load(PlainChip plain, Ext[][] rows, boolean folded) {
    Chip chip = plain.chip();
    int stride = folded ? rows.length : HEIGHT;
    BiFunction<Integer, Integer, int[]> columns =
        (first, end) ->
            words(
                IntStream.range(first * stride, end * stride)
                    .mapToObj(i -> rows[i % stride][i / stride]),
                folded ? Ext.DEGREE : 1);
    PtxMachine machine = new PtxMachine();
    machine.store("main", columns.apply(0, chip.mainWidth()));
    machine.store("preprocessed", columns.apply(chip.mainWidth(), chip.width()));
    machine.store("public_values", words(plain.publicValues().stream().map(KOALA_BEAR::ext), 1));
    machine.store(
        "weights",
        words(
            Stream.of(plain.weights().constraints(), plain.weights().columns()).flatMap(Stream::of),
            Ext.DEGREE));
    machine.set("main_width", chip.mainWidth());
    machine.set("height", HEIGHT);
    machine.set("stride", stride);
    return machine;
  }

  private static Ext run(PtxMachine machine, Chunk chunk, Chip chip, boolean folded) {
    IntStream secondWords =
        IntStream.concat(
            Arrays.stream(chunk.code()).mapToInt(Instruction::immediate),
            chunk.assertions().stream().mapToInt(Chunk.Assertion::weight));
    machine.store("code", secondWords.flatMap(word -> IntStream.of(-1, word)).toArray());
    machine.run(
        ChunkPtx.of(
            KOALA_BEAR,
            ChunkShape.of(chunk, chip.mainWidth()),
            folded ? Reading.EXT_PAIRS : Reading.BASE_PAIRS,
            POINTS));
    int[] sum = IntStream.range(0, Ext.DEGREE).map(k -> (int) machine.get("sum" + k)).toArray();
    assertThat(Arrays.stream(sum)).allMatch(KOALA_BEAR::isCanonical);
    return KOALA_BEAR.ext(
        Arrays.stream(sum).map(word -> Montgomery.toCanonical(KOALA_BEAR, word)).toArray(), 0);
  }

  private static int[] words(Stream<Ext> values, int degree) {
    return values
        .flatMapToInt(value -> IntStream.range(0, degree).map(value::coefficient))
        .map(value -> Montgomery.from(KOALA_BEAR, value))
        .toArray();
  }
}
