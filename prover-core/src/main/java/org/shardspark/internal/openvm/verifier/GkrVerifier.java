package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.proof.GkrProof;
import org.shardspark.internal.openvm.protocol.Gkr;
import org.shardspark.internal.transcript.Challenger;

/** LogUp-GKR: from a sum of zero to a claim on the leaves of the tree of fractions. */
final class GkrVerifier {
  private final Checks checks;
  private final Challenger challenger;
  private final GkrProof proof;

  GkrVerifier(Checks checks, GkrProof proof) {
    this.checks = checks;
    this.challenger = checks.challenger();
    this.proof = proof;
  }

  Gkr.Challenges sampleChallenges(SegmentShape shape) {
    checks.checkWitness(shape.parameters().grinding().lookup(), proof.witness());
    return Gkr.Challenges.sample(challenger, shape);
  }

  Gkr.Claim verify(Gkr.Challenges challenges) {
    if (proof.layers().isEmpty()) {
      checks.require(
          proof.rootDenominator().equals(BABY_BEAR.one()), "an empty sum's denominator is not one");
      return challenges.emptyClaim();
    }
    GkrProof.Layer top = proof.layers().get(0);
    checks.require(top.numerator().isZero(), "the lookups do not balance");
    checks.require(
        top.denominator().equals(proof.rootDenominator()), "the root is not its children's sum");
    challenger.observe(proof.rootDenominator());
    Gkr.Claim claim = Gkr.claimBelow(challenger, top, new Point(BABY_BEAR, List.of()));
    for (GkrProof.Layer layer : proof.layers().subList(1, proof.layers().size())) {
      claim = verifyLayer(layer, claim);
    }
    return claim;
  }

  private Gkr.Claim verifyLayer(GkrProof.Layer layer, Gkr.Claim claim) {
    Ext lambda = challenger.sample();
    Checks.Remainder rest =
        checks.sumcheck(claim.numerator().plus(lambda.times(claim.denominator())), layer.rounds());
    Ext summand = layer.numerator().plus(lambda.times(layer.denominator()));
    checks.require(
        rest.value().equals(summand.times(Eq.of(claim.point(), rest.point()))),
        "layer " + layer.rounds().size() + " is not the sum of the one below");
    return Gkr.claimBelow(challenger, layer, rest.point());
  }
}
