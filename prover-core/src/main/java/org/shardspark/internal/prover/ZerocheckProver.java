package org.shardspark.internal.prover;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Parameters;
import org.shardspark.internal.backend.ConstraintSums;
import org.shardspark.internal.backend.ConstraintWeights;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.proof.ChipValues;
import org.shardspark.internal.proof.GkrProof;
import org.shardspark.internal.proof.ZerocheckProof;
import org.shardspark.internal.sumcheck.SumcheckProver;
import org.shardspark.internal.sumcheck.Summand;

/**
 * One sumcheck that every chip's constraints vanish on its rows, and that its columns have the
 * values that LogUp-GKR claimed. It leaves the columns' values at a new point.
 */
final class ZerocheckProver {
  private final ProofRun run;
  private final Tables tables;
  private final List<Integer> publicValues;

  ZerocheckProver(ProofRun run, Tables tables, List<Integer> publicValues) {
    this.run = run;
    this.tables = tables;
    this.publicValues = publicValues;
  }

  ZerocheckProof prove(GkrProof gkr) {
    List<ConstraintWeights> weights = sampleWeights();
    SumcheckProver sumcheck = new SumcheckProver(run.challenger, claim(weights, gkr.values()));
    List<List<Ext>> columns;
    try (ConstraintSums rows =
        run.workspace.constraintSums(
            tables, weights, publicValues, gkr.point(), Parameters.MAX_CONSTRAINT_DEGREE)) {
      Summand summand = run.summand(rows, UnaryOperator.identity());
      sumcheck.runWeighted(
          new PaddingCorrection(summand, boundaries(weights), gkr.point()), gkr.point());
      columns = rows.columnValues();
    }

    List<ChipValues> values = new ArrayList<>();
    run.challenger.observe(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      ChipValues chip = ChipValues.of(tables.tables().get(i).chip(), columns.get(i));
      run.challenger.observeWithLength(chip.preprocessed());
      run.challenger.observeWithLength(chip.main());
      values.add(chip);
    }
    return new ZerocheckProof(sumcheck.proof(), values);
  }

  /** Chips and constraints take falling powers of their challenges; columns take rising ones. */
  private List<ConstraintWeights> sampleWeights() {
    Ext alpha = run.challenger.sample();
    Ext gamma = run.challenger.sample();
    Ext lambda = run.challenger.sample();
    Deque<ConstraintWeights> weights = new ArrayDeque<>();
    Ext chipWeight = Ext.ONE;
    for (int i = tables.tables().size() - 1; i >= 0; i--) {
      Chip chip = tables.tables().get(i).chip();
      Ext[] constraints = Ext.progression(chipWeight, alpha, chip.air().constraints().size());
      Collections.reverse(Arrays.asList(constraints));
      weights.addFirst(
          new ConstraintWeights(
              constraints, Ext.progression(chipWeight.times(gamma), gamma, chip.width())));
      chipWeight = chipWeight.times(lambda);
    }
    return List.copyOf(weights);
  }

  private static Ext claim(List<ConstraintWeights> weights, List<ChipValues> values) {
    Ext claim = Ext.ZERO;
    for (int i = 0; i < weights.size(); i++) {
      Ext[] columns = weights.get(i).columns();
      for (int column = 0; column < columns.length; column++) {
        claim = claim.plus(columns[column].times(values.get(i).column(column)));
      }
    }
    return claim;
  }

  private List<PaddingCorrection.Boundary> boundaries(List<ConstraintWeights> weights) {
    List<PaddingCorrection.Boundary> boundaries = new ArrayList<>();
    for (int i = 0; i < weights.size(); i++) {
      Tables.Table table = tables.tables().get(i);
      if (table.height() > 0) {
        Ext onZeroRow = onZeroRow(table.chip().air(), weights.get(i).constraints());
        boundaries.add(new PaddingCorrection.Boundary(table.height() - 1, Ext.ZERO, onZeroRow));
      }
    }
    return boundaries;
  }

  private Ext onZeroRow(Air air, Ext[] weights) {
    int[] nodes = air.evaluate(column -> 0, column -> 0, publicValues);
    Ext sum = Ext.ZERO;
    for (int j = 0; j < weights.length; j++) {
      sum = sum.plus(weights[j].times(nodes[air.constraints().get(j)]));
    }
    return sum;
  }
}
