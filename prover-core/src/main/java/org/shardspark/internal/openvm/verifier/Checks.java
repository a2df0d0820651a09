package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.protocol.Messages;
import org.shardspark.internal.openvm.protocol.SkipDomain;
import org.shardspark.internal.prover.Stage;
import org.shardspark.internal.sumcheck.Univariate;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.Transcript;

/** The steps that all of OpenVM's stages share. A failed one names its stage. */
record Checks(Transcript transcript) {
  /** What is left to check of a sumcheck: its summand at the point. */
  record Remainder(Point point, Ext value) {}

  Checks(Stage stage, Challenger challenger) {
    this(new Transcript(stage, challenger));
  }

  Challenger challenger() {
    return transcript.challenger();
  }

  void require(boolean condition, String cause) {
    transcript.require(condition, cause);
  }

  /** A witness of no bits stays out of the transcript, so only zero gives a proof one encoding. */
  void checkWitness(int bits, int witness) {
    if (bits == 0) {
      require(witness == 0, "a grinding witness of no bits is not zero");
    } else {
      transcript.checkWitness(bits, witness);
    }
  }

  Remainder sumcheck(Ext claimedSum, List<List<Ext>> rounds) {
    List<Ext> challenges = new ArrayList<>();
    Ext claim = claimedSum;
    for (List<Ext> message : rounds) {
      challenger().observeAll(message);
      Ext challenge = challenger().sample();
      challenges.add(challenge);
      claim = Messages.claimAfter(claim, message, challenge);
    }
    return new Remainder(Point.ofBits(BABY_BEAR, challenges), claim);
  }

  /** Returns the round's challenge. */
  Ext skipRound(SkipDomain domain, Ext claimedSum, Univariate polynomial) {
    require(
        domain.sum(polynomial).equals(claimedSum), "the skip round does not add up to its claim");
    challenger().observeAll(polynomial.coefficients());
    return challenger().sample();
  }
}
