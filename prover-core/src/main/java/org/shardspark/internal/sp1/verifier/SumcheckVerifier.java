package org.shardspark.internal.sp1.verifier;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import org.shardspark.internal.field.Ext;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.verifier.Transcript;

/** A sumcheck whose rounds are sent as coefficients. */
final class SumcheckVerifier {
  private SumcheckVerifier() {}

  /** Checks all but that the final value is the summand at the point, which is the caller's job. */
  static void check(Transcript transcript, SumcheckProof proof, Ext claimedSum) {
    transcript.require(
        proof.claimedSum().equals(claimedSum), "a sumcheck starts from the wrong claim");
    Ext claim = claimedSum;
    for (int round = 0; round < proof.rounds().size(); round++) {
      Univariate polynomial = proof.rounds().get(round);
      if (!polynomial
          .evaluate(KOALA_BEAR.zero())
          .plus(polynomial.evaluate(KOALA_BEAR.one()))
          .equals(claim)) {
        throw transcript.failure("round " + round + " of a sumcheck does not add up to its claim");
      }
      transcript.challenger().observeAll(polynomial.coefficients());
      Ext challenge = transcript.challenger().sample();
      transcript.require(
          proof.point().forBit(round).equals(challenge),
          "a sumcheck's point is not its challenges");
      claim = polynomial.evaluate(challenge);
    }
    transcript.require(
        proof.finalValue().equals(claim), "a sumcheck's last round misses its final value");
  }
}
