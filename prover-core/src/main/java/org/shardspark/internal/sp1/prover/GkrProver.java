package org.shardspark.internal.sp1.prover;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.lookup.Fractions;
import org.shardspark.internal.backend.lookup.LookupCircuit;
import org.shardspark.internal.backend.lookup.LookupFraction;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.prover.LookupRounds;
import org.shardspark.internal.prover.ProofRun;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.proof.ChipValues;
import org.shardspark.internal.sp1.proof.GkrProof;
import org.shardspark.internal.sp1.protocol.Gkr;
import org.shardspark.internal.sp1.protocol.LookupChallenges;
import org.shardspark.internal.sumcheck.SumcheckProver;
import org.shardspark.internal.transcript.Challenger;

/**
 * LogUp-GKR: reduces the sum of all lookups' fractions to the value of each column at one point.
 */
final class GkrProver {
  private final ProofRun<Parameters> run;
  private final Challenger challenger;
  private final Tables tables;

  GkrProver(ProofRun<Parameters> run, Tables tables) {
    this.run = run;
    this.challenger = run.challenger;
    this.tables = tables;
  }

  GkrProof prove(LookupFractions lookups, int logTupleSlots) {
    int witness = run.grind(run.parameters.lookupGrindingBits());
    List<LookupFraction> fractions =
        lookups.of(tables, LookupChallenges.sample(challenger, logTupleSlots));
    int logLookups = Bits.logCeiling(fractions.size());
    int logRows = run.parameters.maxLogRows();
    try (LookupCircuit circuit = run.workspace.lookup().circuit(tables, fractions, logRows)) {
      Fractions top = circuit.top();
      List<Ext> numerators = padded(top.numerators(), 2 << logLookups, KOALA_BEAR.zero());
      List<Ext> denominators = padded(top.denominators(), 2 << logLookups, KOALA_BEAR.one());
      Gkr.Claim claim = Gkr.claimOnOutput(challenger, numerators, denominators);
      List<GkrProof.Layer> layers = new ArrayList<>();
      while (layers.size() < logRows - 1) {
        GkrProof.Layer layer = proveLayer(circuit, claim, logLookups);
        layers.add(layer);
        claim = Gkr.claimBelow(challenger, layer);
      }
      Point point = claim.point().last(logRows);
      return new GkrProof(witness, numerators, denominators, layers, point, openColumns(point));
    }
  }

  private GkrProof.Layer proveLayer(LookupCircuit circuit, Gkr.Claim claim, int logLookups) {
    Ext lambda = challenger.sample();
    Point familyPoint = claim.point().first(logLookups - circuit.logFamily());
    Point rest = claim.point().last(claim.point().dimension() - familyPoint.dimension());
    Ext[] familyWeights = Eq.table(familyPoint);
    SumcheckProver sumcheck = new SumcheckProver(challenger, claim.batched(lambda));

    Fractions remaining;
    try (LookupCircuit.LayerSums sums = circuit.nextLayer(lambda, familyWeights, rest)) {
      // The back end sums one less than the summand, and the weights of all pairs add up to one.
      sumcheck.runWeighted(run.summand(sums, KOALA_BEAR.one()::plus), rest);
      remaining = sums.remaining();
    }
    LookupRounds lookups = new LookupRounds(remaining, lambda, familyWeights);
    sumcheck.runWeighted(lookups, familyPoint);

    Fractions last = lookups.remaining();
    List<Ext> n = last.numerators();
    List<Ext> d = last.denominators();
    return new GkrProof.Layer(sumcheck.proof(), n.get(0), n.get(1), d.get(0), d.get(1));
  }

  private List<ChipValues> openColumns(Point point) {
    List<Ext> all = List.of(run.workspace.zerocheck().evaluateColumns(tables, point));
    List<ChipValues> values = new ArrayList<>();
    int start = 0;
    for (Tables.Table table : tables.tables()) {
      values.add(ChipValues.of(table.chip(), all.subList(start, start + table.chip().width())));
      start += table.chip().width();
    }
    Gkr.observeValues(challenger, values);
    return values;
  }

  private static List<Ext> padded(List<Ext> values, int size, Ext padding) {
    List<Ext> padded = new ArrayList<>(values);
    padded.addAll(Collections.nCopies(size - values.size(), padding));
    return padded;
  }
}
