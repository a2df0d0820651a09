package org.shardspark.internal.prover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.Share;
import org.shardspark.internal.cpu.CpuBackend;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.failure.DeviceException;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.ProofCodec;
import org.shardspark.internal.proof.ShardProof;
import org.shardspark.internal.proof.VerifyingKey;
import org.shardspark.internal.testing.TestMachines;
import org.shardspark.internal.testing.TestShard;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.ShardVerifier;

class ProverTest {
  private final Backend backend = new CpuBackend(2);

  /** Provers on several threads that add up their partial sums at a barrier. */
  private static final class Team {
    private final Ext[][] parts;
    private final Phaser barrier;

    Team(int size) {
      parts = new Ext[size][];
      barrier = new Phaser(size);
    }

    ShardProof prove(int member, Prover prover, PackedTrace shard) {
      try {
        return prover.prove(shard, ProofOptions.DEFAULT.withReducer(reducer(member))).proof();
      } catch (RuntimeException e) {
        barrier.forceTermination();
        throw e;
      }
    }

    private Reducer reducer(int member) {
      return new Reducer() {
        @Override
        public Share share() {
          return new Share(member, parts.length);
        }

        @Override
        public Ext[] total(Ext[] partialSums) {
          parts[member] = partialSums;
          barrier.arriveAndAwaitAdvance();
          Ext[] total = new Ext[partialSums.length];
          Arrays.setAll(
              total, i -> Arrays.stream(parts).map(part -> part[i]).reduce(Ext.ZERO, Ext::plus));
          barrier.arriveAndAwaitAdvance();
          return total;
        }
      };
    }
  }

  @AfterEach
  void closeBackend() {
    backend.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void proversThatSplitEverySumMakeTheSameProof(int size)
      throws InterruptedException, ExecutionException {
    TestShard shard = TestMachines.awkward();
    byte[] alone = ProofCodec.encode(shard.prove(backend));
    Team team = new Team(size);
    ExecutorService threads = Executors.newFixedThreadPool(size);

    try (Prover prover = shard.prover(backend)) {
      for (Future<ShardProof> proof :
          IntStream.range(0, size)
              .mapToObj(member -> threads.submit(() -> team.prove(member, prover, shard.main())))
              .toList()) {
        assertThat(ProofCodec.encode(proof.get())).isEqualTo(alone);
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void aShareAloneProvesNothing() {
    Reducer selfish =
        new Reducer() {
          @Override
          public Share share() {
            return new Share(0, 2);
          }

          @Override
          public Ext[] total(Ext[] partialSums) {
            return partialSums;
          }
        };
    TestShard shard = TestMachines.tiny();

    ShardProof proof = prove(shard, ProofOptions.DEFAULT.withReducer(selfish)).proof();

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
    verifier(shard).verify(proof, new Challenger((sampled, word) -> verified.add(word)));

    assertThat(proved).isNotEmpty().isEqualTo(verified);
  }

  @Test
  void takesGivenWitnesses() {
    TestShard shard = TestMachines.minimal();

    ShardProof proof = prove(shard, withWitnesses(5, 6, 7)).proof();

    assertThat(ProofOptions.DEFAULT.withWitnessesOf(proof).witnesses()).containsExactly(5, 6, 7);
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
        .containsExactly(Stage.values());
  }

  @Test
  void refusesTheKeyOfOtherColumns() {
    TestShard shard = TestMachines.tiny();
    VerifyingKey other = TestMachines.minimal().key();

    assertThatThrownBy(() -> Prover.open(backend, shard.machine(), other, shard.preprocessed()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("does not commit to the preprocessed columns");
  }

  private ProvedShard prove(TestShard shard, ProofOptions options) {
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
