package org.shardspark.internal.testing.backends;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.prover.ProofOptions;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sp1.prover.Prover;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainRounds;
import org.shardspark.internal.trace.Witness;

/** Provers on threads of their own that split one shard, and meet at a barrier. */
public final class Team {
  private final int[][] parts;
  private final Phaser barrier;

  private Team(int size) {
    parts = new int[size][];
    barrier = new Phaser(size);
  }

  /** Each member's proof. {@code faults} may put something between a member and the others. */
  public static List<ShardProof> prove(
      Backend backend, TestShard shard, int size, UnaryOperator<Reducer> faults) {
    return prove(backend, shard, shard.main(), size, faults);
  }

  /** From another witness of the shard. */
  public static List<ShardProof> prove(
      Backend backend, TestShard shard, Witness witness, int size, UnaryOperator<Reducer> faults) {
    Team team = new Team(size);
    try (Prover prover = shard.prover(backend)) {
      List<CompletableFuture<ShardProof>> proofs =
          IntStream.range(0, size)
              .mapToObj(member -> faults.apply(team.reducer(member)))
              .map(
                  reducer ->
                      CompletableFuture.supplyAsync(
                          () -> team.prove(prover, witness, reducer),
                          work -> new Thread(work).start()))
              .toList();
      CompletableFuture.allOf(proofs.toArray(CompletableFuture<?>[]::new)).join();
      return proofs.stream().map(CompletableFuture::join).toList();
    }
  }

  private ShardProof prove(Prover prover, Witness witness, Reducer reducer) {
    try {
      return prover.prove(witness, ProofOptions.DEFAULT.withReducer(reducer)).proof();
    } catch (RuntimeException | AssertionError e) {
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
        List<List<Ext>> all = gather(List.of(partialSums));
        Ext[] total = new Ext[partialSums.length];
        Arrays.setAll(
            total, i -> PlainRounds.sum(KOALA_BEAR, all.size(), other -> all.get(other).get(i)));
        return total;
      }

      @Override
      public List<int[]> gather(int[] words) {
        parts[member] = words;
        barrier.arriveAndAwaitAdvance();
        List<int[]> all = List.of(parts);
        barrier.arriveAndAwaitAdvance();
        return all;
      }
    };
  }
}
