package org.shardspark.internal.sp1.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.verifier.ShardVerifier;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.testing.backends.Team;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestShard;

class ProverTest {
  private final Backend backend = new CpuBackend(2);

  /** Member 1 reports one wrong sum. */
  private static final class WrongSum implements Reducer {
    private final Reducer others;
    private int rightSumsLeft;

    WrongSum(Reducer others, int rightSums) {
      this.others = others;
      this.rightSumsLeft = rightSums;
    }

    @Override
    public Share share() {
      return others.share();
    }

    @Override
    public Ext[] total(Ext[] partialSums) {
      if (share().index() == 1 && rightSumsLeft-- == 0) {
        partialSums[0] = partialSums[0].plus(KOALA_BEAR.one());
      }
      return others.total(partialSums);
    }

    @Override
    public List<int[]> gather(int[] words) {
      return others.gather(words);
    }
  }

  @AfterEach
  void closeBackend() {
    backend.close();
  }

  /**
   * Sums 0 to 3 are LogUp-GKR's, 4 is the zerocheck's, and 6 to 9 are jagged. Of one lane, 5 is
   * unused.
   */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 6, 7, 8, 9})
  void aWrongPartialSumInAnyRoundGivesAProofThatIsRejected(int round) {
    TestShard shard = TestMachines.tiny();

    ShardProof proof = Team.prove(backend, shard, 2, others -> new WrongSum(others, round)).get(0);

    assertThatThrownBy(() -> verifier(shard).verify(proof)).isInstanceOf(InvalidException.class);
  }

  @Test
  void proverAndVerifierHaveOneTranscript() {
    TestShard shard = TestMachines.tiny();
    List<Integer> proved = new ArrayList<>();
    List<Integer> verified = new ArrayList<>();

    ShardProof proof =
        prove(shard, ProofOptions.DEFAULT.withListener((sampled, word) -> proved.add(word)))
            .proof();
    verifier(shard).verify(proof, (sampled, word) -> verified.add(word));

    assertThat(proved).isNotEmpty().isEqualTo(verified);
  }

  @Test
  void takesGivenWitnesses() {
    TestShard shard = TestMachines.minimal();

    ShardProof proof = prove(shard, withWitnesses(5, 6, 7)).proof();

    assertThat(ProofOptions.DEFAULT.withWitnesses(proof.witnesses()).witnesses())
        .containsExactly(5, 6, 7);
    assertThat(verifier(shard).verify(proof)).isEqualTo(shard.shape());
  }

  @Test
  void aWrongWitnessIsAFailureThatNamesItsStage() {
    TestShard shard = TestMachines.aligned();
    int least = shard.prove(backend).gkr().witness();

    assertThatThrownBy(() -> prove(shard, withWitnesses(least - 1)))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll("logup-gkr", "witness");
  }

  @Test
  void timesEveryStage() {
    assertThat(prove(TestMachines.tiny(), ProofOptions.DEFAULT).times().keySet())
        .containsExactlyElementsOf(EnumSet.range(Stage.UPLOAD, Stage.BASEFOLD));
  }

  @Test
  void refusesTheKeyOfOtherColumns() {
    TestShard shard = TestMachines.tiny();
    VerifyingKey other = TestMachines.minimal().key();

    assertThatThrownBy(() -> Prover.open(backend, shard.machine(), other, shard.preprocessed()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("does not commit to the preprocessed columns");
  }

  private ProvedShard<ShardProof> prove(TestShard shard, ProofOptions options) {
    try (Prover prover = shard.prover(backend)) {
      return prover.prove(shard.main(), options);
    }
  }

  private static ProofOptions withWitnesses(Integer... witnesses) {
    return new ProofOptions(Reducer.ALONE, List.of(witnesses), ProofOptions.DEFAULT.listener());
  }

  private static ShardVerifier verifier(TestShard shard) {
    return new ShardVerifier(shard.machine(), shard.key());
  }
}
