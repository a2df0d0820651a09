package org.shardspark.internal.openvm.prover;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.proof.ZerocheckProof;
import org.shardspark.internal.openvm.protocol.ColumnValues;
import org.shardspark.internal.openvm.protocol.Prism;
import org.shardspark.internal.openvm.protocol.SkipDomain;
import org.shardspark.internal.openvm.protocol.Zerocheck;
import org.shardspark.internal.prover.ProofRun;
import org.shardspark.internal.sumcheck.SumcheckProver;
import org.shardspark.internal.sumcheck.Univariate;

/** Reduces the constraints and the claim on the leaves to the value of each column at one point. */
final class ZerocheckProver {
  /** {@code lanes} has an entry for each table. */
  record Result(ZerocheckProof proof, Prism point, List<ColumnLanes> lanes) {}

  private final ProofRun<Parameters> run;
  private final Segment segment;
  private final SkipDomain domain;

  ZerocheckProver(ProofRun<Parameters> run, Segment segment) {
    this.run = run;
    this.segment = segment;
    this.domain = new SkipDomain(run.parameters.logSkip());
  }

  Result prove(GkrProver.Result gkr) {
    Zerocheck zerocheck = Zerocheck.sample(run.challenger, segment.shape(), gkr.point());
    List<LookupSums> lookups = LookupSums.of(run.workspace, segment, gkr, zerocheck.blocks());
    gkr.leaves().close();
    Ext[] lookupLanes = zerocheck.lookupLanes();
    List<LookupSums.Share> shares = lookups.stream().map(sums -> sums.share(lookupLanes)).toList();
    List<Ext> numerators = shares.stream().map(LookupSums.Share::numerator).toList();
    List<Ext> denominators = shares.stream().map(LookupSums.Share::denominator).toList();
    List<TableSummand> summands =
        summands(zerocheck, lookups, Zerocheck.weigh(run.challenger, numerators, denominators));

    Univariate skipRound =
        run.at(
            "skip round",
            () -> new SkipRound(run, segment, zerocheck, summands).polynomial(lookups));
    Ext lane = Rounds.skip(run, skipRound);
    Ext[] lagrange = domain.lagrange(lane);
    SumcheckProver sumcheck =
        new SumcheckProver(Rounds.exchange(run), BABY_BEAR.one(), skipRound.evaluate(lane));
    Ext constraintFactor = domain.evaluate(zerocheck.constraintLanes(domain), lane);
    new BlockRounds(run, segment, summands, constraintFactor, domain.evaluate(lookupLanes, lane))
        .run(sumcheck, lagrange, zerocheck.blocks());

    List<ColumnLanes> lanes = ColumnLanes.of(run.workspace, segment, lagrange, sumcheck.point());
    return new Result(
        new ZerocheckProof(
            numerators, denominators, skipRound, Rounds.messages(sumcheck), openColumns(lanes)),
        new Prism(lane, sumcheck.point()),
        lanes);
  }

  private List<TableSummand> summands(
      Zerocheck zerocheck, List<LookupSums> lookups, List<Zerocheck.TableWeights> weights) {
    List<TableSummand> summands = new ArrayList<>();
    for (int t = 0; t < weights.size(); t++) {
      Segment.Table table = segment.tables().get(t);
      summands.add(
          new TableSummand(
              table,
              segment.rescaling(table, zerocheck.blocks()),
              zerocheck.constraintWeights(table.shape().chip(), weights.get(t).constraints()),
              lookups.get(t).combined(weights.get(t))));
    }
    return summands;
  }

  private List<List<List<Ext>>> openColumns(List<ColumnLanes> lanes) {
    List<ColumnValues> values = lanes.stream().map(ColumnLanes::values).toList();
    run.challenger.observeAll(ColumnValues.inStackOrder(segment.shape(), values));
    return IntStream.range(0, values.size())
        .mapToObj(t -> values.get(t).parts(segment.shape().tables().get(t).component()))
        .toList();
  }
}
