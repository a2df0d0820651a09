package org.shardspark.internal.sp1.verifier;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.machine.PublicValueRules;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.protocol.Gkr;
import org.shardspark.internal.sp1.protocol.LookupChallenges;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.transcript.Challenger;
import org.shardspark.internal.verifier.Transcript;

/** LogUp-GKR: the lookups balance, provided that the columns have the values that it claims. */
final class GkrVerifier {
  private record Fraction(Ext numerator, Ext denominator) {
    static final Fraction ZERO = new Fraction(KOALA_BEAR.zero(), KOALA_BEAR.one());

    static Fraction of(Lookup lookup, LookupChallenges challenges, IntFunction<Ext> nodeValue) {
      Ext multiplicity = nodeValue.apply(lookup.multiplicity());
      return new Fraction(
          lookup.send() ? multiplicity : multiplicity.negate(),
          challenges.denominator(lookup, nodeValue));
    }

    /** Never reduced, so one zero denominator makes that of any sum zero. */
    Fraction plus(Fraction other) {
      return new Fraction(
          numerator.times(other.denominator).plus(other.numerator.times(denominator)),
          denominator.times(other.denominator));
    }
  }

  private final Transcript transcript;
  private final Challenger challenger;
  private final ShardShape shape;
  private final List<Integer> publicValues;

  GkrVerifier(Transcript transcript, ShardShape shape, List<Integer> publicValues) {
    this.transcript = transcript;
    this.challenger = transcript.challenger();
    this.shape = shape;
    this.publicValues = publicValues;
  }

  void verify(GkrProof proof, PublicValueRules rules) {
    transcript.checkWitness(shape.parameters().lookupGrindingBits(), proof.witness());
    LookupChallenges challenges = LookupChallenges.sample(challenger, shape.logTupleSlots(rules));
    checkBalance(proof, checkPublicValues(rules.air(), challenges));
    Gkr.Claim claim = Gkr.claimOnOutput(challenger, proof.numerators(), proof.denominators());
    for (GkrProof.Layer layer : proof.layers()) {
      checkLayer(layer, claim);
      claim = Gkr.claimBelow(challenger, layer);
    }
    checkLeaves(proof, claim, challenges);
    Gkr.observeValues(challenger, proof.values());
  }

  /** Returns the sum of the public values' lookups. */
  private Fraction checkPublicValues(Air air, LookupChallenges challenges) {
    int[] nodes = air.evaluateOnZeroRow(publicValues);
    for (int j = 0; j < air.constraints().size(); j++) {
      if (nodes[air.constraints().get(j)] != 0) {
        throw transcript.failure("the public values break their constraint " + j);
      }
    }
    return air.lookups().stream()
        .map(lookup -> Fraction.of(lookup, challenges, node -> KOALA_BEAR.ext(nodes[node])))
        .reduce(Fraction.ZERO, Fraction::plus);
  }

  private void checkBalance(GkrProof proof, Fraction ofPublicValues) {
    Fraction sum = ofPublicValues;
    for (int i = 0; i < proof.numerators().size(); i++) {
      sum = sum.plus(new Fraction(proof.numerators().get(i), proof.denominators().get(i)));
    }
    transcript.require(!sum.denominator().isZero(), "a denominator is zero");
    transcript.require(sum.numerator().isZero(), "the lookups do not balance");
  }

  private void checkLayer(GkrProof.Layer layer, Gkr.Claim claim) {
    Ext lambda = challenger.sample();
    SumcheckProof sumcheck = layer.sumcheck();
    SumcheckVerifier.check(transcript, sumcheck, claim.batched(lambda));
    Fraction sum =
        new Fraction(layer.numerator0(), layer.denominator0())
            .plus(new Fraction(layer.numerator1(), layer.denominator1()));
    Ext summand = lambda.times(sum.numerator()).plus(sum.denominator());
    transcript.require(
        sumcheck.finalValue().equals(Eq.of(claim.point(), sumcheck.point()).times(summand)),
        "a layer is not the sum of the fractions below it");
  }

  private void checkLeaves(GkrProof proof, Gkr.Claim claim, LookupChallenges challenges) {
    int logRows = shape.parameters().maxLogRows();
    Point rowPoint = claim.point().last(logRows);
    transcript.require(proof.point().equals(rowPoint), "the columns are opened at the wrong point");
    List<Fraction> leaves = new ArrayList<>();
    for (int i = 0; i < shape.tables().size(); i++) {
      leaves.addAll(leaves(shape.tables().get(i), proof.values().get(i), rowPoint, challenges));
    }
    Ext[] weights = Eq.table(claim.point().withoutLast(logRows));
    Ext numerator = KOALA_BEAR.zero();
    Ext denominator = KOALA_BEAR.zero();
    for (int i = 0; i < weights.length; i++) {
      Fraction leaf = i < leaves.size() ? leaves.get(i) : Fraction.ZERO;
      numerator = numerator.plus(weights[i].times(leaf.numerator()));
      denominator = denominator.plus(weights[i].times(leaf.denominator()));
    }
    transcript.require(
        numerator.equals(claim.numerator()), "the columns do not give the circuit's numerators");
    transcript.require(
        denominator.equals(claim.denominator()),
        "the columns do not give the circuit's denominators");
  }

  /** On padding the columns are zero and the circuit holds 0 / 1, not the zero row's fraction. */
  private List<Fraction> leaves(
      ShardShape.Table table, ChipValues columns, Point rowPoint, LookupChallenges challenges) {
    Air air = table.chip().air();
    Ext[] nodes = ChipAtPoint.nodes(air, columns, publicValues);
    int[] zeroRow = air.evaluateOnZeroRow(publicValues);
    Ext padding = ChipAtPoint.padding(table.height(), rowPoint);
    List<Fraction> leaves = new ArrayList<>();
    for (Lookup lookup : air.lookups()) {
      Fraction real = Fraction.of(lookup, challenges, node -> nodes[node]);
      Fraction onZeroRow = Fraction.of(lookup, challenges, node -> KOALA_BEAR.ext(zeroRow[node]));
      leaves.add(
          new Fraction(
              real.numerator().minus(padding.times(onZeroRow.numerator())),
              real.denominator()
                  .plus(padding.times(KOALA_BEAR.one().minus(onZeroRow.denominator())))));
    }
    return leaves;
  }
}
