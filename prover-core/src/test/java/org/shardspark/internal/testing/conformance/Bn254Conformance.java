package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.merkle.MerkleTree;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.hash.Hashing;
import org.shardspark.internal.sp1.format.ShardProofs;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.testing.backends.Starved;
import org.shardspark.internal.testing.backends.Team;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainBn254;
import org.shardspark.internal.testing.plain.PlainMatrix;
import org.shardspark.internal.testing.plain.PlainTree;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** The part of {@link BackendConformance} on the hashing of SP1's wrap proof. */
abstract class Bn254Conformance extends WorkspaceFixture {
  private static final Hashing HASHING = Bn254Poseidon2.INSTANCE;

  /** Leaves end within a lane, after one, and after a block; and some blocks span rows. */
  @ParameterizedTest
  @CsvSource({
    "0, 1, 0",
    "1, 4, 1",
    "2, 7, 0",
    "3, 8, 0",
    "6, 9, 0",
    "9, 16, 0",
    "8, 23, 0",
    "2, 33, 0",
    "6, 5, 2",
    "11, 4, 1"
  })
  void hashesATreeAndOpensIt(int logHeight, int width, int logRowsPerLeaf) {
    PlainMatrix plain = PlainMatrix.random(samples, logHeight, width);
    PlainTree expected = plain.tree(HASHING, logRowsPerLeaf);
    int[] leaves = expected.queries(samples);
    Matrix matrix = plain.upload(workspace);

    MerkleTree tree = workspace.merkle().hashTree(HASHING, matrix, logRowsPerLeaf);

    assertThat(tree.root()).isEqualTo(expected.root());
    expected.check(workspace.merkle().openLeaves(tree, matrix, leaves), leaves);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 0x7f000000})
  void hashesTheLeastAndTheGreatestDigits(int cell) {
    int[] cells = IntStream.generate(() -> cell).limit(23).toArray();
    Matrix row = new PlainMatrix(KOALA_BEAR, cells, 0).upload(workspace);

    assertThat(workspace.merkle().hashTree(HASHING, row, 0).root())
        .isEqualTo(PlainBn254.hash(cells));
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "1, 16", "5, 17", "6, 23", "7, 24", "8, 25", "9, 31", "10, 20"})
  void grindsTheLeastWitness(int bits, int observed) {
    Challenger challenger = new Challenger(HASHING);
    Arrays.stream(samples.cells(observed)).forEach(challenger::observe);
    GrindingPuzzle puzzle = challenger.puzzle(bits);

    assertThat(workspace.merkle().grind(puzzle))
        .isEqualTo(
            IntStream.range(0, KOALA_BEAR.p())
                .filter(puzzle::isSolvedBy)
                .findFirst()
                .orElseThrow());
  }

  @Test
  void makesTheCpusProofWholeLeanAndSplit() {
    TestShard shard = TestMachines.tiny().withHashing(HASHING);
    ProofCodec<ShardProof> codec = ShardProofs.codec(HASHING);
    byte[] expected = codec.encode(shard.proveOnCpu());

    assertThat(new ShardVerifier(shard.machine(), shard.key()).verify(codec.decode(expected)))
        .isEqualTo(shard.shape());
    assertThat(codec.encode(shard.prove(backend()))).isEqualTo(expected);
    assertThat(codec.encode(shard.prove(new Starved(backend())))).isEqualTo(expected);
    assertThat(Team.prove(backend(), shard, 4, UnaryOperator.identity()))
        .hasSize(4)
        .allSatisfy(proof -> assertThat(codec.encode(proof)).isEqualTo(expected));
  }
}
