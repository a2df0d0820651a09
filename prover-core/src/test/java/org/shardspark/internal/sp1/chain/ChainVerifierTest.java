package org.shardspark.internal.sp1.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.sp1.chain.PublicField.EXECUTION_FLAG;
import static org.shardspark.internal.sp1.chain.PublicField.EXIT_CODE;
import static org.shardspark.internal.sp1.chain.PublicField.GLOBAL_SUM;
import static org.shardspark.internal.sp1.chain.PublicField.LAST_TIMESTAMP;
import static org.shardspark.internal.sp1.chain.PublicField.NEXT_PC;
import static org.shardspark.internal.sp1.chain.PublicField.PREVIOUS_EXIT_CODE;
import static org.shardspark.internal.sp1.chain.PublicField.START_PC;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.chain.ChainVerifier;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;

/** On the key and public values of a run by SP1: a precompile, a core and a memory shard. */
class ChainVerifierTest {
  private static final Path RUN =
      Path.of(System.getProperty("shardspark.root"), "prover-core/src/test/resources/keccak-run");

  private final VerifyingKey key = KeyCodec.decode(Files.readAllBytes(RUN.resolve(FileNames.KEY)));
  private final List<List<Integer>> run = new ArrayList<>();

  ChainVerifierTest() throws IOException {
    for (String line : Files.readAllLines(RUN.resolve("public-values.txt"))) {
      run.add(new ArrayList<>(Arrays.stream(line.split(" ")).map(Integer::valueOf).toList()));
    }
  }

  /** Of the 364 sequences of up to five shards, which drop, repeat and reorder them. */
  @Test
  void onlyTheRunItselfIsAccepted() {
    List<List<Integer>> orders = new ArrayList<>(List.of(List.of()));
    for (int i = 0; orders.get(i).size() < 5; i++) {
      for (int shard = 0; shard < run.size(); shard++) {
        orders.add(Stream.concat(orders.get(i).stream(), Stream.of(shard)).toList());
      }
    }

    assertThat(orders)
        .hasSize(364)
        .filteredOn(order -> accepts(order.stream().map(run::get).toList()))
        .containsExactly(List.of(0, 1, 2));
  }

  /** The others are counts, inverses and padding, which only a shard's own proof checks. */
  @Test
  void everyPublicValueThatLinksShardsMatters() {
    List<Integer> core = run.get(1);
    List<Integer> free = new ArrayList<>();

    for (int index = 0; index < PublicField.COUNT; index++) {
      int value = core.set(index, core.get(index) + 1);
      if (accepts(run)) {
        free.add(index);
      }
      core.set(index, value);
    }

    assertThat(free)
        .containsExactly(121, 122, 123, 124, 125, 126, 127, 128, 129, 148, 149, 156, 157, 158, 159);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_ANY,
      names = {"PREVIOUS_.*", "START_PC", "INITIAL_TIMESTAMP"})
  void stateStartsAtItsFirstValueAndIsHandedOn(PublicField taken) {
    taken.of(run.get(2)).set(0, 7);
    assertRejection()
        .startsWith("Shard 2 does not fit the run: its " + taken.label() + " is [7")
        .contains("but shard 1 leaves");

    taken.of(run.get(0)).set(0, 7);
    assertRejection().startsWith("Shard 0 does not fit").contains("but a run starts with");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | FIRST_EXECUTION_FLAG     | 2 | its first execution flag is not a bit
          2 | FIRST_EXECUTION_FLAG     | 1 | it is the second shard marked as the first to execute
          1 | FIRST_EXECUTION_FLAG     | 0 | no shard is marked as the first to execute
          0 | EXECUTION_FLAG           | 1 | it executes, but its timestamp stands still
          1 | EXECUTION_FLAG           | 0 | it does not execute, but changes the last timestamp
          1 | EXECUTION_FLAG           | 2 | it does not execute, but changes the last timestamp
          2 | NEXT_PC                  | 4 | it does not execute, but changes the next pc
          2 | EXIT_CODE                | 1 | it does not execute, but changes the exit code
          0 | UNTRUSTED_PROGRAMS_FLAG  | 1 | its untrusted programs flag is [1], but the key has [0]
          0 | NONCE                    | 1 | Shard 1 does not fit the run: its nonce is [0, 0, 0, 0]
          2 | LAST_INITIALISED_ADDRESS | 0 | memory was never initialised
          2 | LAST_FINALISED_ADDRESS   | 0 | memory was never finalised
          2 | COMMIT_FLAG              | 0 | the program never called COMMIT.
          2 | DEFERRED_COMMIT_FLAG     | 0 | the program never called COMMIT_DEFERRED_PROOFS.
          0 | GLOBAL_SUM               | 1 | the global sums do not cancel
          """)
  void aBrokenRuleIsNamed(int shard, PublicField field, int value, String cause) {
    set(shard, value, field);

    assertRejection().contains(cause);
  }

  @Test
  void theProgramMustHalt() {
    set(1, 4, NEXT_PC);
    set(2, 4, START_PC, NEXT_PC);

    assertRejection().isEqualTo("The run ends at shard 2, but the program has not halted.");
  }

  @Test
  void theExitCodeMustBeZeroAndCannotBeTakenBack() {
    set(1, 3, EXIT_CODE);
    set(2, 3, PREVIOUS_EXIT_CODE, EXIT_CODE);
    assertRejection().contains("the program exited with code 3");

    set(2, 0, EXIT_CODE);
    set(2, 1, EXECUTION_FLAG, LAST_TIMESTAMP);
    assertRejection().contains("it changes the exit code a second time");
  }

  @Test
  void aRunThatClaimsOtherProofsIsRejected() {
    set(1, 5, PublicField.DEFERRED_DIGEST);
    set(2, 5, PublicField.PREVIOUS_DEFERRED_DIGEST, PublicField.DEFERRED_DIGEST);

    assertRejection().contains("the program relies on proofs that nobody has verified");
  }

  @Test
  void aRunMayClaimJustTheProofsThatAreBacked() {
    List<Integer> backed = Collections.nCopies(8, 5);
    assertThatThrownBy(() -> verifyBacked(backed))
        .hasMessageContaining("has not claimed just the proofs that were verified");

    set(1, 5, PublicField.DEFERRED_DIGEST);
    set(2, 5, PublicField.PREVIOUS_DEFERRED_DIGEST, PublicField.DEFERRED_DIGEST);

    verifyBacked(backed);
    assertThatThrownBy(() -> verifyBacked(List.of(5, 5, 5, 5, 5, 5, 5, 6)))
        .hasMessageContaining("has not claimed just the proofs that were verified");
  }

  @Test
  void aSumThatMeetsAnExceptionOfTheCurveIsRejected() {
    List<Integer> start = new ArrayList<>(GlobalSum.START.x().coefficients());
    start.addAll(GlobalSum.START.y().coefficients());

    assertThatThrownBy(() -> verify(Machine.Chain.SP1_RISCV, keyWithSum(start), run))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining("meets an exception of the curve's addition");
  }

  @Test
  void theKeysInitialMemoryCounts() {
    VerifyingKey other = keyWithSum(GLOBAL_SUM.of(run.get(0)));

    assertThatThrownBy(() -> verify(Machine.Chain.SP1_RISCV, other, run))
        .hasMessageContaining("the global sums do not cancel");
  }

  @Test
  void tooFewPublicValuesAreRejected() {
    run.set(1, run.get(1).subList(0, PublicField.COUNT - 1));

    assertRejection().contains("it has too few public values");
  }

  @Test
  void shardsThatStandAloneNeedOnlyANumberWithinTheLimits() {
    int limit = (1 << 24) - 1;
    verify(Machine.Chain.NONE, key, Collections.nCopies(limit, List.of()));

    assertThatThrownBy(() -> verify(Machine.Chain.NONE, key, List.of()))
        .hasMessage("The run has no shards.");
    assertThatThrownBy(
            () -> verify(Machine.Chain.NONE, key, Collections.nCopies(limit + 1, List.of())))
        .hasMessage("A run may have at most 16777215 shards.");
  }

  private VerifyingKey keyWithSum(List<Integer> sum) {
    return new VerifyingKey(key.startPc(), sum, key.preprocessedCommitment(), 0);
  }

  private void set(int shard, int value, PublicField... fields) {
    for (PublicField field : fields) {
      Collections.fill(field.of(run.get(shard)), value);
    }
  }

  private boolean accepts(List<List<Integer>> shards) {
    try {
      verify(Machine.Chain.SP1_RISCV, key, shards);
      return true;
    } catch (InvalidException e) {
      return false;
    }
  }

  private AbstractStringAssert<?> assertRejection() {
    return assertThatThrownBy(() -> verify(Machine.Chain.SP1_RISCV, key, run))
        .isInstanceOf(InvalidException.class)
        .message();
  }

  private void verifyBacked(List<Integer> digest) {
    ChainVerifier verifier = new ChainVerifier(RiscvChain.of(Machine.Chain.SP1_RISCV, key, digest));
    run.forEach(verifier::add);
    verifier.finish();
  }

  private static void verify(Machine.Chain chain, VerifyingKey key, List<List<Integer>> shards) {
    ChainVerifier verifier = new ChainVerifier(RiscvChain.of(chain, key));
    shards.forEach(verifier::add);
    verifier.finish();
  }
}
