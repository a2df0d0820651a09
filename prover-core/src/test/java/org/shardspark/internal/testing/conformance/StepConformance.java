package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Node;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.check.Member;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.TracePacker;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.singlestep.FirstRound;
import org.shardspark.internal.singlestep.PartialSums;
import org.shardspark.internal.singlestep.Polynomials;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestSegments;
import org.shardspark.internal.testing.plain.PlainMatrix;
import org.shardspark.internal.transcript.Challenger;

/** The part of {@link BackendConformance} on the single steps, which size their own workspaces. */
abstract class StepConformance extends WorkspaceFixture {
  @ParameterizedTest
  @CsvSource({"KOALA_BEAR, 0, 1, 0", "KOALA_BEAR, 9, 3, 2", "BABY_BEAR, 1, 9, 1"})
  void evaluatesAndCommitsToColumns(Field field, int logHeight, int width, int logBlowup) {
    PlainMatrix matrix = PlainMatrix.random(new Samples(field, 1), logHeight, width);
    Polynomials polynomials =
        new Polynomials(
            field, IntStream.range(0, width).mapToObj(matrix::column).toList(), logBlowup);

    assertThat(polynomials.evaluate(backend(), 7))
        .isEqualTo(matrix.dft(logBlowup, 7, Order.NATURAL).cells());
    assertThat(polynomials.commit(backend()))
        .isEqualTo(
            matrix.dft(logBlowup, 1, Order.BIT_REVERSED).tree(Poseidon2.of(field), 0).root());
  }

  static Stream<Subject> machines() {
    return Stream.concat(
        Stream.of(Subject.of(TestMachines.awkward())),
        TestSegments.all().stream().map(Subject::of));
  }

  /** On random cells, so that no sum is zero. */
  @ParameterizedTest
  @MethodSource("machines")
  void sumsTheFirstRoundOfAZerocheckChunkByChunk(Subject subject) {
    for (Member member : subject.members()) {
      if (member.chip().width() > 0) {
        compareChunks(member, 1, 2);
        compareChunks(member, 21, 8);
      }
    }
  }

  private void compareChunks(Member member, int height, int chunkRows) {
    Field field = member.chip().air().field();
    Samples cells = new Samples(field, height);
    List<int[]> columns =
        Stream.generate(() -> cells.cells(height)).limit(member.chip().width()).toList();
    var packed = TracePacker.pack(List.of(), List.of(new TracePacker.Table("", columns)));

    PartialSums sums =
        new FirstRound(member, packed.columns().get(0), new Challenger(field))
            .sum(backend(), chunkRows, 4 * columns.size());

    PlainRound plain = new PlainRound(member, columns, sums);
    assertThat(sums.chunks().stream().mapToInt(PartialSums.Chunk::rows).sum()).isEqualTo(height);
    for (PartialSums.Chunk chunk : sums.chunks()) {
      for (int x = 0; x < chunk.sums().size(); x++) {
        assertThat(plain.ext(chunk.sums().get(x)))
            .as("%s from row %d at %d", member.chip(), chunk.firstRow(), x)
            .isEqualTo(plain.sum(chunk, x));
      }
    }
  }

  /** The definition, on the chip's own DAG and with the challenges that were reported. */
  private record PlainRound(Member member, List<int[]> columns, PartialSums challenges) {
    Ext sum(PartialSums.Chunk chunk, int x) {
      Point point = new Point(field(), challenges.point().stream().map(this::ext).toList());
      Ext sum = field().zero();
      for (int row = chunk.firstRow(); row < chunk.firstRow() + chunk.rows(); row += 2) {
        int even = row;
        int odd = Math.min(row + 1, columns.get(0).length - 1);
        Ext[] nodes =
            member
                .chip()
                .air()
                .evaluate(leaf -> field().ext(x).interpolate(read(leaf, even), read(leaf, odd)));
        Ext weight = Eq.at(point, row / 2);
        for (int constraint : member.chip().air().constraints()) {
          sum = sum.plus(weight.times(nodes[constraint]));
          weight = weight.times(ext(challenges.alpha()));
        }
      }
      return sum;
    }

    Ext ext(List<Integer> coefficients) {
      return field().ext(coefficients.stream().mapToInt(c -> c).toArray(), 0);
    }

    private Ext read(Node leaf, int row) {
      Chip chip = member.chip();
      int height = columns.get(0).length;
      return field()
          .ext(
              switch (leaf.op()) {
                case PUBLIC -> member.publicValues().get(leaf.a());
                case FIRST_ROW -> row == 0 ? 1 : 0;
                case LAST_ROW -> row == height - 1 ? 1 : 0;
                case TRANSITION -> row == height - 1 ? 0 : 1;
                case MAIN, PREPROCESSED -> columns.get(chip.columnOf(leaf))[row];
                default -> columns.get(chip.columnOf(leaf))[(row + 1) % height];
              });
    }

    private Field field() {
      return member.chip().air().field();
    }
  }
}
