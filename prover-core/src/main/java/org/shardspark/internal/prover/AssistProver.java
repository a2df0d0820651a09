package org.shardspark.internal.prover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardspark.internal.backend.JaggedColumns;
import org.shardspark.internal.backend.PathSums;
import org.shardspark.internal.backend.Transitions;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sumcheck.SumcheckProof;
import org.shardspark.internal.sumcheck.SumcheckProver;
import org.shardspark.internal.sumcheck.Summand;

/**
 * Proves the value of the jagged weights J at a point u, so that the verifier evaluates one
 * automaton instead of one for each column.
 *
 * <p>J(u) = Σ_c weight_c·P(start_c, end_c), where P extends [index = start + row and index < end]
 * at row = r and index = u. The automaton reads the four numbers from their lowest bits; its state
 * is the carry of start + row, plus twice whether the index is less than the end so far.
 */
final class AssistProver {
  private static final int START_BIT = 1;
  private static final int END_BIT = 2;
  private static final Ext TWO = Ext.of(2);

  private final ProofRun run;
  private final JaggedColumns columns;
  private final Point indexPoint;

  AssistProver(ProofRun run, JaggedColumns columns, Point indexPoint) {
    this.run = run;
    this.columns = columns;
    this.indexPoint = indexPoint;
  }

  SumcheckProof prove(Ext jaggedWeight) {
    run.challenger.observe(jaggedWeight);
    SumcheckProver sumcheck = new SumcheckProver(run.challenger, jaggedWeight);
    int positions = Math.max(indexPoint.dimension(), columns.rowPoint().dimension()) + 1;
    List<Transitions> steps =
        IntStream.range(0, positions)
            .mapToObj(this::step)
            .collect(Collectors.toCollection(ArrayList::new));
    bindBits(sumcheck, steps, END_BIT);
    bindBits(sumcheck, steps, START_BIT);
    return sumcheck.proof();
  }

  /** Binds every bit of the columns' starts or ends, and updates {@code steps} to match. */
  private void bindBits(SumcheckProver sumcheck, List<Transitions> steps, int symbolBit) {
    try (PathSums paths =
        run.workspace.pathSums(columns.starts(), columns.weights(), List.copyOf(steps))) {
      Summand summand =
          new Summand() {
            private int position;

            @Override
            public Ext[] sums() {
              Transitions step = steps.get(position);
              return run.total(
                  share ->
                      paths.sums(fix(step, symbolBit, Ext.ZERO), fix(step, symbolBit, TWO), share));
            }

            @Override
            public void bind(Ext challenge) {
              Transitions fixed = fix(steps.get(position), symbolBit, challenge);
              steps.set(position++, fixed);
              paths.advance(fixed);
            }
          };
      sumcheck.run(summand, indexPoint.dimension() + 1);
    }
  }

  /** The step with one of its input bits set to x, times eq(x, that bit of the symbol). */
  private static Transitions fix(Transitions step, int symbolBit, Ext x) {
    int stride = Transitions.index(symbolBit, 0, 0);
    Ext[] weights = new Ext[Transitions.SIZE];
    for (int low = 0; low < weights.length; low++) {
      if ((low & stride) == 0) {
        Ext weight = x.interpolate(step.weights()[low], step.weights()[low + stride]);
        weights[low + stride] = weight.times(x);
        weights[low] = weight.minus(weights[low + stride]);
      }
    }
    return new Transitions(weights);
  }

  private Transitions step(int position) {
    Ext[] bitWeights =
        Eq.table(
            new Point(List.of(columns.rowPoint().forBit(position), indexPoint.forBit(position))));
    Ext[] weights = new Ext[Transitions.SIZE];
    Arrays.fill(weights, Ext.ZERO);
    for (int symbol = 0; symbol < Transitions.SYMBOLS; symbol++) {
      int start = symbol & START_BIT;
      int end = symbol / END_BIT;
      for (int from = 0; from < Transitions.STATES; from++) {
        for (int row = 0; row < 2; row++) {
          int sum = start + row + from % 2;
          int index = sum % 2;
          int less = index == end ? from / 2 : end;
          int entry = Transitions.index(symbol, from, sum / 2 + 2 * less);
          weights[entry] = weights[entry].plus(bitWeights[2 * row + index]);
        }
      }
    }
    return new Transitions(weights);
  }
}
