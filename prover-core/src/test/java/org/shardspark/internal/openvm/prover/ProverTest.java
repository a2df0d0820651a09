package org.shardspark.internal.openvm.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.prover.ProvedShard;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.testing.backends.TamperedBackend;
import org.shardspark.internal.testing.machines.TestSegment;
import org.shardspark.internal.testing.machines.TestSegments;
import org.shardspark.internal.transcript.Challenger;

class ProverTest {
  private final Backend backend = new CpuBackend(1);
  private final TestSegment segment = TestSegments.tiny(TestSegments.GRINDING, 0);

  @AfterEach
  void closeBackend() {
    backend.close();
  }

  @Test
  void proverAndVerifierHaveOneTranscript() {
    List<Integer> proved = new ArrayList<>();
    List<Integer> verified = new ArrayList<>();

    SegmentProof proof =
        prove(ProofOptions.DEFAULT.withListener((sampled, word) -> proved.add(word))).proof();
    segment
        .verifier()
        .verify(
            proof, new Challenger(Poseidon2.of(BABY_BEAR), (sampled, word) -> verified.add(word)));

    assertThat(proved).isNotEmpty().isEqualTo(verified);
  }

  @Test
  void timesEveryStage() {
    assertThat(prove(ProofOptions.DEFAULT).times().keySet())
        .containsExactly(
            Stage.UPLOAD,
            Stage.COMMIT,
            Stage.LOGUP_GKR,
            Stage.ZEROCHECK,
            Stage.REDUCTION,
            Stage.WHIR);
  }

  @Test
  void commitsToWhatItsProofDoes() {
    try (Prover prover = segment.prover(backend)) {
      assertThat(prover.commit(segment.main())).isEqualTo(segment.prove(backend).mainRoot());
    }
  }

  @Test
  void refusesTheKeyOfOtherColumns() {
    segment.table("Fixed").fixed().get(1)[0]++;

    assertThatThrownBy(() -> segment.prover(backend))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("does not commit to the fixed columns of chip Fixed");
  }

  /** The least witness is taken, so the one before it is wrong. */
  @Test
  void aWrongWitnessIsAFailureThatNamesItsPlace() {
    List<Integer> witnesses = new ArrayList<>(segment.prove(backend).witnesses());
    int last = witnesses.size() - 1;
    witnesses.set(last, witnesses.get(last) - 1);

    assertThatThrownBy(() -> prove(ProofOptions.DEFAULT.withWitnesses(witnesses)))
        .isInstanceOf(DeviceException.class)
        .hasMessageStartingWith("stage whir: WHIR round 1: the grinding witness");
  }

  /** Back ends bind lazily, so what {@code bind} starts fails in the next round's sums. */
  @Test
  void aFailureOfAnyOperationNamesItsStageAndRound() {
    List<String> operations = new ArrayList<>();
    segment.prove(
        new TamperedBackend(
            backend,
            (workspace, operation, result) -> {
              operations.add(operation);
              return result;
            }));

    List<String> messages =
        IntStream.range(0, operations.size()).mapToObj(this::failureOfCall).toList();

    assertThat(messages)
        .allMatch(message -> message.startsWith("stage "))
        .containsSubsequence(
            "stage upload: unpack",
            "stage commit: dft",
            "stage commit: hashCosets",
            "stage logup-gkr: grind",
            "stage logup-gkr: joinedCircuit",
            "stage logup-gkr: layer 4: nextLayer",
            "stage logup-gkr: layer 4: round 0: sums",
            "stage logup-gkr: layer 4: remaining",
            "stage zerocheck: skip round: mapByLane",
            "stage zerocheck: skip round: constraintLaneSums",
            "stage zerocheck: round 0: retire",
            "stage zerocheck: round 0: sums",
            "stage zerocheck: round 1: retire",
            "stage zerocheck: round 1: sums",
            "stage reduction: round 0: sums",
            "stage reduction: round 2: sums",
            "stage whir: combineColumns",
            "stage whir: WHIR round 0: foldCoefficients",
            "stage whir: WHIR round 0: hashCosets",
            "stage whir: WHIR round 1: grind",
            "stage whir: WHIR round 1: openLeaves");
  }

  private String failureOfCall(int index) {
    AtomicInteger calls = new AtomicInteger();
    Backend failing =
        new TamperedBackend(
            backend,
            (workspace, operation, result) -> {
              if (calls.getAndIncrement() == index) {
                throw new DeviceException(operation, true, null);
              }
              return result;
            });
    return assertThatThrownBy(() -> segment.prove(failing))
        .isInstanceOfSatisfying(DeviceException.class, e -> assertThat(e.deviceLost()).isTrue())
        .message()
        .actual();
  }

  private ProvedShard<SegmentProof> prove(ProofOptions options) {
    try (Prover prover = segment.prover(backend)) {
      return prover.prove(segment.main(), options);
    }
  }
}
