package org.shardspark.internal.sp1.verifier;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.format.Cubes;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.proof.ShardProof;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.testing.Changes;
import org.shardspark.internal.transcript.Challenger;

/** Proofs that are consistent further than one changed field leaves them. */
class FalseProofTest {
  private final ShardVerifier verifier =
      new ShardVerifier(Cubes.BATCH.machine(), Cubes.BATCH.key());
  private final ShardProof proof = Cubes.proof(0);

  @Test
  void noProofOfATraceWithAWrongCellIsAccepted() {
    for (int column = 0; column < 4; column++) {
      for (int row = 0; row < 7; row++) {
        Cubes.Shard shard = Cubes.firstShard();
        shard.cube().get(column)[row]++;
        boolean lookedUp = column < 2;

        assertRejected(
            Cubes.prove(shard.pack()), lookedUp ? "the lookups do not balance" : "zerocheck");
      }
    }
  }

  @Test
  void publicValuesMustKeepTheirOwnConstraints() {
    Cubes.Shard shard = Cubes.firstShard();
    shard.publicValues().set(1, 10);

    assertRejected(Cubes.prove(shard.pack()), "the public values break their constraint 0");
  }

  /** Zero over zero would absorb every other fraction. */
  @Test
  void aZeroDenominatorDoesNotBalanceTheLookups() {
    List<Ext> zeros = Collections.nCopies(proof.gkr().denominators().size(), KOALA_BEAR.zero());

    assertRejected(replace(proof.gkr().denominators(), zeros), "a denominator is zero");
  }

  @Test
  void aSumcheckOfAnotherPolynomialFailsAtItsLastCheck() {
    for (GkrProof.Layer layer : proof.gkr().layers()) {
      assertRejected(forge(layer.sumcheck()), "a layer is not the sum of the fractions below it");
    }
    assertRejected(forge(proof.zerocheck().sumcheck()), "the constraints do not hold");
    assertRejected(
        forge(proof.jagged().assist()), "the jagged weights do not have the claimed value");
  }

  /** Adds 2X − 1, which sums to zero, to the last round, and follows the new challenge. */
  private ShardProof forge(SumcheckProof sumcheck) {
    List<Univariate> rounds = new ArrayList<>(sumcheck.rounds());
    List<Ext> coefficients = new ArrayList<>(rounds.remove(rounds.size() - 1).coefficients());
    coefficients.set(0, coefficients.get(0).minus(KOALA_BEAR.one()));
    coefficients.set(1, coefficients.get(1).plus(KOALA_BEAR.ext(2)));
    Univariate last = new Univariate(coefficients);
    rounds.add(last);

    Ext challenge = lastChallengeBeforeRejection(replace(sumcheck.rounds(), rounds));
    List<Ext> point = new ArrayList<>(sumcheck.point().coordinates());
    point.set(0, challenge);
    return replace(
        sumcheck,
        new SumcheckProof(
            rounds, sumcheck.claimedSum(), new Point(KOALA_BEAR, point), last.evaluate(challenge)));
  }

  private Ext lastChallengeBeforeRejection(ShardProof changed) {
    IntStream.Builder transcript = IntStream.builder();
    Challenger.Listener listener = (sampled, word) -> transcript.add(word);
    assertThatThrownBy(() -> verifier.verify(changed, listener))
        .hasMessageContaining("a sumcheck's point is not its challenges");
    int[] words = transcript.build().toArray();
    return KOALA_BEAR.ext(words, words.length - Ext.DEGREE);
  }

  private ShardProof replace(Object part, Object replacement) {
    return (ShardProof) Changes.replace(proof, part, replacement);
  }

  private void assertRejected(ShardProof changed, String cause) {
    assertThatThrownBy(() -> verifier.verify(changed))
        .isInstanceOf(InvalidException.class)
        .hasMessageContaining(cause);
  }
}
