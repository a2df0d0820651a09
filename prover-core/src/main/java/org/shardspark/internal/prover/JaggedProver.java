package org.shardspark.internal.prover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.backend.JaggedColumns;
import org.shardspark.internal.backend.JaggedSums;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Mle;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.proof.BasefoldProof;
import org.shardspark.internal.proof.ChipValues;
import org.shardspark.internal.proof.JaggedProof;
import org.shardspark.internal.proof.ZerocheckProof;
import org.shardspark.internal.sumcheck.InnerProduct;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.SumcheckProver;
import org.shardspark.internal.trace.Stacking;

/**
 * Opens columns of many heights at one point, by reducing their values to one value of the dense
 * vector that was committed.
 */
final class JaggedProver {
  private final ProofRun run;
  private final Committed preprocessed;
  private final Committed main;

  /** The sumcheck of q·J, with both at its point, and each stacked column at that point's end. */
  private record Reduction(
      JaggedColumns columns,
      SumcheckProof sumcheck,
      Ext denseValue,
      Ext jaggedWeight,
      List<Ext> stackedValues) {}

  JaggedProver(ProofRun run, Committed preprocessed, Committed main) {
    this.run = run;
    this.preprocessed = preprocessed;
    this.main = main;
  }

  JaggedProof prove(ZerocheckProof zerocheck) {
    Reduction reduction = run.stage(Stage.JAGGED, () -> reduce(zerocheck));
    Point point = reduction.sumcheck().point();
    SumcheckProof assist =
        run.stage(
            Stage.ASSIST,
            () ->
                new AssistProver(run, reduction.columns(), point).prove(reduction.jaggedWeight()));

    List<Ext> stackedValues = reduction.stackedValues();
    run.challenger.observe(reduction.denseValue());
    run.challenger.observeAll(stackedValues);
    BasefoldProof basefold =
        run.stage(
            Stage.BASEFOLD,
            () ->
                new BasefoldProver(run, preprocessed, main)
                    .prove(point.last(run.parameters.logStackingHeight())));

    int split = preprocessed.stacked().width();
    return new JaggedProof(
        List.of(preprocessed.stacking().blocks(), main.stacking().blocks()),
        List.of(preprocessed.tensorCommitment(), main.tensorCommitment()),
        run.parameters.maxLogRows(),
        point.dimension(),
        reduction.sumcheck(),
        assist,
        reduction.denseValue(),
        List.of(
            stackedValues.subList(0, split), stackedValues.subList(split, stackedValues.size())),
        basefold);
  }

  private Reduction reduce(ZerocheckProof zerocheck) {
    List<Ext> claims = new ArrayList<>();
    addClaims(claims, preprocessed, zerocheck.values().stream().map(ChipValues::preprocessed));
    addClaims(claims, main, zerocheck.values().stream().map(ChipValues::main));
    Point columnPoint = run.challenger.samplePoint(Bits.logCeiling(claims.size()));
    JaggedColumns columns = layOut(columnPoint, zerocheck.sumcheck().point());
    SumcheckProver sumcheck =
        new SumcheckProver(run.challenger, new Mle(claims).evaluate(columnPoint));

    try (JaggedSums cells = run.workspace.jaggedSums(columns)) {
      Ext[] laneFactors = Eq.table(columns.rowPoint().last(columns.logLanes()));
      InnerProduct lanes =
          new InnerProduct(List.of(run.total(cells::laneSums)), List.of(laneFactors));
      sumcheck.run(lanes, columns.logLanes());

      try (JaggedSums.ProductSums groups = cells.bindLanes(Eq.table(sumcheck.point()))) {
        sumcheck.run(
            run.summand(groups, lanes.weight()::times),
            run.parameters.logStackingHeight() - columns.logLanes());

        List<Ext> stackedValues = groups.values();
        InnerProduct stacked =
            new InnerProduct(
                stackedValues, groups.weights().stream().map(lanes.weight()::times).toList());
        sumcheck.run(stacked, Bits.logCeiling(stackedValues.size()));
        return new Reduction(
            columns, sumcheck.proof(), stacked.value(), stacked.weight(), stackedValues);
      }
    }
  }

  /** A commitment's columns, then zero for each column of its fillers. */
  private static void addClaims(List<Ext> claims, Committed committed, Stream<List<Ext>> values) {
    int end =
        claims.size()
            + committed.stacking().blocks().stream().mapToInt(Stacking.Block::columns).sum();
    values.forEach(claims::addAll);
    claims.addAll(Collections.nCopies(end - claims.size(), Ext.ZERO));
  }

  private JaggedColumns layOut(Point columnPoint, Point rowPoint) {
    List<Stacking.Block> blocks = new ArrayList<>(preprocessed.stacking().blocks());
    blocks.addAll(main.stacking().blocks());
    int[] starts = new int[1 + blocks.stream().mapToInt(Stacking.Block::columns).sum()];
    int column = 0;
    for (Stacking.Block block : blocks) {
      for (int i = 0; i < block.columns(); i++, column++) {
        starts[column + 1] = starts[column] + block.rows();
      }
    }
    return new JaggedColumns(
        preprocessed.stacked(),
        main.stacked(),
        starts,
        Arrays.copyOf(Eq.table(columnPoint), column),
        rowPoint,
        JaggedColumns.logLanes(run.parameters, blocks));
  }
}
