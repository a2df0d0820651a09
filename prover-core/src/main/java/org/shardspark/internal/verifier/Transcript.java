package org.shardspark.internal.verifier;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.transcript.Challenger;

/** The challenger as one stage sees it: a failed check names that stage. */
public record Transcript(Stage stage, Challenger challenger) {
  public Transcript at(Stage next) {
    return new Transcript(next, challenger);
  }

  public void require(boolean condition, String cause) {
    if (!condition) {
      throw failure(cause);
    }
  }

  public InvalidException failure(String cause) {
    return new InvalidException("The proof fails at stage " + stage.label() + ": " + cause + ".");
  }

  public void checkWitness(int bits, int witness) {
    require(challenger.checkWitness(bits, witness), "a grinding witness is wrong");
  }

  /** Checks all but that the final value is the summand at the point, which is the caller's job. */
  void checkSumcheck(SumcheckProof proof, Ext claimedSum) {
    require(proof.claimedSum().equals(claimedSum), "a sumcheck starts from the wrong claim");
    Ext claim = claimedSum;
    for (int round = 0; round < proof.rounds().size(); round++) {
      Univariate polynomial = proof.rounds().get(round);
      if (!polynomial
          .evaluate(KOALA_BEAR.zero())
          .plus(polynomial.evaluate(KOALA_BEAR.one()))
          .equals(claim)) {
        throw failure("round " + round + " of a sumcheck does not add up to its claim");
      }
      challenger.observeAll(polynomial.coefficients());
      Ext challenge = challenger.sample();
      require(
          proof.point().forBit(round).equals(challenge),
          "a sumcheck's point is not its challenges");
      claim = polynomial.evaluate(challenge);
    }
    require(proof.finalValue().equals(claim), "a sumcheck's last round misses its final value");
  }
}
