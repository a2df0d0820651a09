package org.shardspark.internal.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.HostBuffer;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.MerkleTree;
import org.shardspark.internal.backend.Order;
import org.shardspark.internal.backend.Share;
import org.shardspark.internal.backend.Span;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** The part of {@link BackendConformance} on matrices: DFTs, trees, grinding and BaseFold. */
abstract class MatrixConformance extends WorkspaceFixture {
  @ParameterizedTest
  @CsvSource({"0, 1", "1, 3", "7, 5", "14, 3"})
  void downloadsWhatWasUploaded(int logHeight, int width) {
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);

    assertMatrix(matrix.upload(workspace), matrix);
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "31, 4", "33, 9", "1027, 12", "70001, 16"})
  void unpacksCellsOfEveryWidth(int height, int logHeight) {
    TestShard shard =
        new ShardBuilder(new Parameters(17, logHeight, 1, 1, 0, 0, 0), 5, height)
            .plain("Bits", height, 31)
            .shuffle("Empty", 0, 1)
            .shuffle("Words", height + 2, 1)
            .build("widths");
    PackedTrace trace = shard.main();
    PlainMatrix expected = PlainMatrix.stack(trace, logHeight);

    assertMatrix(workspace.unpack(trace, logHeight), expected);
    try (HostBuffer lent = backend().allocateHost(trace.body().capacity())) {
      lent.bytes().put(0, trace.body(), 0, trace.body().capacity());
      PackedTrace moved = new PackedTrace(trace.publicValues(), trace.tables(), lent.bytes());
      assertMatrix(workspace.unpack(moved, logHeight), expected);
    }
  }

  /** Horner's rule takes quadratic time, so past 2^7 it checks a sample of the rows. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
  void dftEqualsTheNaiveOne(int logHeight) {
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, 16);
    PlainMatrix expected = matrix.dft(1, KOALA_BEAR.generator(), Order.BIT_REVERSED);

    assertMatrix(
        workspace.dft(matrix.upload(workspace), 1, KOALA_BEAR.generator(), Order.BIT_REVERSED),
        expected);
    for (int i = 0; i < Math.min(2 << logHeight, 256); i++) {
      int row = logHeight <= 7 ? i : samples.below(2 << logHeight);
      int column = i % matrix.width();
      assertThat(expected.get(row, column))
          .isEqualTo(
              NaiveDft.row(
                  matrix.column(column), 1, KOALA_BEAR.generator(), Order.BIT_REVERSED, row));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, 2, 2, 5, NATURAL",
    "1, 1, 0, 1, NATURAL",
    "4, 33, 3, 2130706432, BIT_REVERSED",
    "6, 5, 0, 1, BIT_REVERSED",
    "9, 3, 2, 123456789, NATURAL",
    "12, 7, 2, 1, BIT_REVERSED",
    "16, 3, 1, 7, NATURAL",
    "17, 2, 2, 1, BIT_REVERSED",
    "19, 1, 1, 3, BIT_REVERSED"
  })
  void dftTakesAnyBlowupShiftAndOrder(
      int logHeight, int width, int logBlowup, int shift, Order order) {
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);
    Matrix input = matrix.upload(workspace);

    assertMatrix(
        workspace.dft(input, logBlowup, shift, order), matrix.dft(logBlowup, shift, order));
    assertMatrix(input, matrix);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, 2",
    "6, 2, 16",
    "9, 1, 4",
    "12, 2, 2",
    "13, 2, 4",
    "17, 2, 4",
    "17, 2, 8",
    "21, 1, 2"
  })
  void dftGivesEachShareOfTheRows(int logHeight, int logBlowup, int shares) {
    Matrix coefficients = PlainMatrix.random(samples, logHeight, 2).upload(workspace);
    int[] whole = workspace.download(workspace.dft(coefficients, logBlowup, 1, Order.BIT_REVERSED));
    int rows = whole.length / 2 / shares;

    for (int index : IntStream.range(0, shares).toArray()) {
      int[] own =
          IntStream.range(0, 2 * rows)
              .map(i -> whole[(i / rows * shares + index) * rows + i % rows])
              .toArray();
      assertMatrix(
          workspace.dft(coefficients, logBlowup, new Share(index, shares)),
          new PlainMatrix(own, Bits.logCeiling(rows)));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4})
  void concatenatesSpans(int count) {
    PlainMatrix matrix = PlainMatrix.random(samples, 12, 3);
    List<Span> spans =
        List.of(new Span(4001, 8287), new Span(9, 0), new Span(0, 1), new Span(3, 257))
            .subList(0, count);
    int[] cells =
        spans.stream()
            .flatMapToInt(span -> Arrays.stream(matrix.cells(), span.start(), span.end()))
            .toArray();

    assertMatrix(workspace.concatenate(matrix.upload(workspace), spans), new PlainMatrix(cells, 0));
  }

  @Test
  void dftTakesTheLargestCells() {
    int[] cells = new int[1 << 16];
    Arrays.fill(cells, KOALA_BEAR.p() - 1);
    PlainMatrix matrix = new PlainMatrix(cells, 16);

    assertMatrix(
        workspace.dft(matrix.upload(workspace), 2, 1, Order.BIT_REVERSED),
        matrix.dft(2, 1, Order.BIT_REVERSED));
  }

  @ParameterizedTest
  @CsvSource({
    "0, 2, 5, NATURAL",
    "1, 3, 1, BIT_REVERSED",
    "5, 17, 3, NATURAL",
    "10, 3, 987654321, BIT_REVERSED",
    "13, 2, 1, NATURAL",
    "17, 2, 3, BIT_REVERSED"
  })
  void inverseDftRecoversTheCoefficients(int logHeight, int width, int shift, Order order) {
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);
    Matrix evaluations = matrix.dft(0, shift, order).upload(workspace);

    assertMatrix(workspace.inverseDft(evaluations, shift, order), matrix);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, 0",
    "1, 4, 1",
    "2, 7, 0",
    "5, 8, 0",
    "6, 9, 0",
    "8, 3, 2",
    "10, 35, 0",
    "15, 4, 1"
  })
  void hashesATree(int logHeight, int width, int logRowsPerLeaf) {
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);

    assertThat(workspace.hashTree(matrix.upload(workspace), logRowsPerLeaf).root())
        .isEqualTo(matrix.tree(logRowsPerLeaf)[1]);
  }

  @ParameterizedTest
  @CsvSource({"1, 4, 1", "2, 7, 0", "6, 9, 0", "9, 4, 1", "13, 3, 0"})
  void opensLeavesFromACopyOfTheMatrix(int logHeight, int width, int logRowsPerLeaf) {
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);
    Digest[] nodes = matrix.tree(logRowsPerLeaf);
    int count = nodes.length / 2;
    int[] leaves = {count - 1, 0, samples.below(count), samples.below(count), 0};
    MerkleTree tree;
    try (Matrix original = matrix.upload(workspace)) {
      tree = workspace.hashTree(original, logRowsPerLeaf);
    }

    MerkleOpening opening = workspace.openLeaves(tree, matrix.upload(workspace), leaves);

    assertThat(opening.root()).isEqualTo(nodes[1]);
    assertThat(opening.logLeaves()).isEqualTo(logHeight - logRowsPerLeaf);
    assertThat(opening.leafWidth()).isEqualTo(width << logRowsPerLeaf);
    for (int query = 0; query < leaves.length; query++) {
      assertThat(opening.leaves().get(query)).isEqualTo(matrix.leaf(leaves[query], logRowsPerLeaf));
      assertThat(opening.paths().get(query))
          .isEqualTo(
              IntStream.iterate(count + leaves[query], node -> node > 1, node -> node / 2)
                  .flatMap(node -> IntStream.range(0, Digest.LENGTH).map(nodes[node ^ 1]::word))
                  .toArray());
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 7", "5, 3", "12, 0", "16, 7"})
  void grindsTheLeastWitness(int bits, int lane) {
    GrindingPuzzle puzzle =
        new GrindingPuzzle(KOALA_BEAR, samples.cells(Poseidon2.WIDTH), lane, bits);

    assertThat(workspace.grind(puzzle))
        .isEqualTo(
            IntStream.range(0, KOALA_BEAR.p())
                .filter(puzzle::isSolvedBy)
                .findFirst()
                .orElseThrow());
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 1", "6, 3, 200", "13, 2, 5"})
  void combinesColumns(int logHeight, int firstWidth, int secondWidth) {
    PlainMatrix first = PlainMatrix.random(samples, logHeight, firstWidth);
    PlainMatrix second = PlainMatrix.random(samples, logHeight, secondWidth);
    Ext[] weights = samples.exts(firstWidth + secondWidth);

    assertMatrix(
        workspace.combineColumns(
            List.of(first.upload(workspace), second.upload(workspace)), weights),
        PlainMatrix.ofVector(
            logHeight,
            row ->
                PlainRounds.sum(firstWidth, c -> weights[c].times(first.get(row, c)))
                    .plus(
                        PlainRounds.sum(
                            secondWidth, c -> weights[firstWidth + c].times(second.get(row, c))))));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 9, 15})
  void evaluatesHalves(int logHeight) {
    PlainMatrix vector = PlainMatrix.random(samples, logHeight, Ext.DEGREE);
    Point point = samples.point(logHeight - 1);
    Ext[] eq = Eq.table(point);
    Matrix uploaded = vector.upload(workspace);

    assertThat(workspace.evaluateHalves(uploaded, point))
        .containsExactly(
            PlainRounds.sum(eq.length, j -> eq[j].times(vector.entry(2 * j))),
            PlainRounds.sum(eq.length, j -> eq[j].times(vector.entry(2 * j + 1))));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 9, 15})
  void foldsCoefficients(int logHeight) {
    PlainMatrix vector = PlainMatrix.random(samples, logHeight, Ext.DEGREE);
    Ext beta = samples.ext();

    assertMatrix(workspace.foldCoefficients(vector.upload(workspace), beta), vector.fold(beta));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 2", "7, 1", "14, 2"})
  void foldsACodewordToThatOfTheFoldedCoefficients(int logHeight, int logBlowup) {
    PlainMatrix vector = PlainMatrix.random(samples, logHeight, Ext.DEGREE);
    Matrix codeword = vector.dft(logBlowup, 1, Order.BIT_REVERSED).upload(workspace);
    Ext beta = samples.ext();

    assertMatrix(
        workspace.foldCodeword(codeword, beta),
        vector.fold(beta).dft(logBlowup, 1, Order.BIT_REVERSED));
  }
}
