package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.backend.merkle.MerkleOperations;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.testing.plain.PlainMatrix;
import org.shardspark.internal.testing.plain.PlainTree;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** The part of {@link BackendConformance} on {@link MerkleOperations}. */
abstract class MerkleConformance extends WorkspaceFixture {
  @ParameterizedTest
  @CsvSource({
    "KOALA_BEAR, 0, 1, 0",
    "KOALA_BEAR, 1, 4, 1",
    "KOALA_BEAR, 2, 7, 0",
    "KOALA_BEAR, 5, 8, 0",
    "KOALA_BEAR, 6, 9, 0",
    "KOALA_BEAR, 8, 3, 2",
    "KOALA_BEAR, 10, 35, 0",
    "KOALA_BEAR, 15, 4, 1",
    "BABY_BEAR, 0, 1, 0",
    "BABY_BEAR, 6, 9, 0",
    "BABY_BEAR, 10, 35, 0",
    "BABY_BEAR, 12, 4, 1"
  })
  void hashesATree(Field field, int logHeight, int width, int logRowsPerLeaf) {
    use(field);
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);

    assertThat(
            workspace
                .merkle()
                .hashTree(Poseidon2.of(field), matrix.upload(workspace), logRowsPerLeaf)
                .root())
        .isEqualTo(matrix.tree(Poseidon2.of(field), logRowsPerLeaf).root());
  }

  @ParameterizedTest
  @CsvSource({
    "KOALA_BEAR, 1, 4, 1",
    "KOALA_BEAR, 2, 7, 0",
    "KOALA_BEAR, 6, 9, 0",
    "KOALA_BEAR, 9, 4, 1",
    "KOALA_BEAR, 13, 3, 0",
    "BABY_BEAR, 9, 4, 1",
    "BABY_BEAR, 16, 2, 1"
  })
  void opensLeavesFromACopyOfTheMatrix(Field field, int logHeight, int width, int logRowsPerLeaf) {
    use(field);
    PlainMatrix matrix = PlainMatrix.random(samples, logHeight, width);
    PlainTree expected = matrix.tree(Poseidon2.of(field), logRowsPerLeaf);
    int[] leaves = expected.queries(samples);
    MerkleTree tree;
    try (Matrix original = matrix.upload(workspace)) {
      tree = workspace.merkle().hashTree(Poseidon2.of(field), original, logRowsPerLeaf);
    }

    expected.check(workspace.merkle().openLeaves(tree, matrix.upload(workspace), leaves), leaves);
  }

  /** The tallest has several tiles of the DFT in each part. */
  @ParameterizedTest
  @CsvSource({"0, 1, 3", "3, 2, 9", "8, 2, 17", "9, 3, 2", "14, 1, 2"})
  void opensACodewordInPartsUnderAnAdoptedLeanTree(int logHeight, int logBlowup, int width) {
    Matrix coefficients = PlainMatrix.random(samples, logHeight, width).upload(workspace);
    Hashing hashing = Poseidon2.of(KOALA_BEAR);
    Matrix whole = workspace.dft().forward(coefficients, logBlowup, 1, Order.BIT_REVERSED);
    PlainTree expected =
        new PlainMatrix(KOALA_BEAR, workspace.rows().download(whole), logHeight + logBlowup)
            .tree(hashing, 0);
    int[] leaves = expected.queries(samples);

    MerkleTree tree;
    try (Workspace lean = backend().open(KOALA_BEAR, Footprint.onlyLean(ROOM))) {
      MerkleTree built =
          lean.merkle().hashTree(hashing, lean.dft().inParts(coefficients, logBlowup), 0);
      assertThat(built.root()).isEqualTo(expected.root());
      tree = workspace.merkle().adopt(built);
      workspace.finish();
    }

    expected.check(
        workspace
            .merkle()
            .openLeaves(tree, workspace.dft().inParts(coefficients, logBlowup), leaves),
        leaves);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1",
    "3, 1, 8",
    "14, 1, 1",
    "2, 2, 4",
    "9, 2, 7",
    "8, 3, 9",
    "10, 3, 16",
    "4, 4, 17",
    "9, 4, 8",
    "13, 4, 4",
    "5, 5, 3",
    "8, 5, 7",
    "9, 5, 1",
    "11, 5, 9"
  })
  void hashesCosetsAndOpensThemFromACopy(int logHeight, int logCoset, int width) {
    use(BABY_BEAR);
    PlainMatrix codeword = PlainMatrix.random(samples, logHeight, width);
    PlainTree expected = codeword.cosetTree(logCoset);
    int[] leaves = expected.queries(samples);

    MerkleTree tree;
    try (Matrix original = codeword.upload(workspace)) {
      tree = workspace.merkle().hashCosets(original, logCoset);
    }

    assertThat(tree.root()).isEqualTo(expected.root());
    expected.check(workspace.merkle().openLeaves(tree, codeword.upload(workspace), leaves), leaves);
  }

  @ParameterizedTest
  @CsvSource({
    "KOALA_BEAR, 0, 0",
    "KOALA_BEAR, 1, 7",
    "KOALA_BEAR, 5, 3",
    "KOALA_BEAR, 12, 0",
    "KOALA_BEAR, 16, 7",
    "BABY_BEAR, 0, 0",
    "BABY_BEAR, 1, 7",
    "BABY_BEAR, 5, 3",
    "BABY_BEAR, 12, 0",
    "BABY_BEAR, 16, 7"
  })
  void grindsTheLeastWitness(Field field, int bits, int lane) {
    use(field);
    GrindingPuzzle puzzle =
        new GrindingPuzzle(Poseidon2.of(field), samples.cells(Poseidon2.WIDTH), lane, bits);

    assertThat(workspace.merkle().grind(puzzle))
        .isEqualTo(
            IntStream.range(0, field.p()).filter(puzzle::isSolvedBy).findFirst().orElseThrow());
  }
}
