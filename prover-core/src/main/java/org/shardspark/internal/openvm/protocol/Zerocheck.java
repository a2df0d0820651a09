package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.transcript.Challenger;

/**
 * The challenges of the sumcheck that has, for each table, three sums: its numerators and its
 * denominators, weighted by eq(rows, ·), and its constraints.
 *
 * @param rows the point of LogUp-GKR's leaves, cut or extended to the rows of the tallest table
 * @param lambda a chip's constraint j weighs λ^j
 */
public record Zerocheck(SegmentShape shape, Point rows, Ext lambda) {
  /** The weights of one table's three sums. */
  public record TableWeights(Ext numerators, Ext denominators, Ext constraints) {
    public Ext combine(Ext numerator, Ext denominator) {
      return numerators.times(numerator).plus(denominators.times(denominator));
    }
  }

  public static Zerocheck sample(Challenger challenger, SegmentShape shape, Point leaves) {
    int logRows = shape.logRows(shape.tables().get(0));
    List<Ext> bits = new ArrayList<>();
    for (int bit = 0; bit < logRows; bit++) {
      bits.add(bit < leaves.dimension() ? leaves.forBit(bit) : challenger.sample());
    }
    return new Zerocheck(shape, Point.ofBits(BABY_BEAR, bits), challenger.sample());
  }

  public Point blocks() {
    return rows.withoutLast(shape.parameters().logSkip());
  }

  /** The weight of each lane in the sums of numerators and denominators. */
  public Ext[] lookupLanes() {
    return Eq.table(rows.last(shape.parameters().logSkip()));
  }

  /** The weight of each lane in the sum of constraints. */
  public Ext[] constraintLanes(SkipDomain domain) {
    return domain.lagrange(rows.forBit(0));
  }

  public Ext[] constraintWeights(Chip chip, Ext factor) {
    return Ext.progression(factor, lambda, chip.air().constraints().size());
  }

  /** The polynomial of the skip round has this many coefficients. */
  public static int skipCoefficients(Parameters parameters) {
    return (parameters.maxDegree() + 1) * (parameters.lanes() - 1) + 1;
  }

  /** Sends each table's shares of the claim on the leaves, and draws the weights of its sums. */
  public static List<TableWeights> weigh(
      Challenger challenger, List<Ext> numerators, List<Ext> denominators) {
    int tables = numerators.size();
    for (int t = 0; t < tables; t++) {
      challenger.observe(numerators.get(t));
      challenger.observe(denominators.get(t));
    }
    Ext[] mu = Ext.progression(BABY_BEAR.one(), challenger.sample(), 3 * tables);
    return IntStream.range(0, tables)
        .mapToObj(t -> new TableWeights(mu[2 * t], mu[2 * t + 1], mu[2 * tables + t]))
        .toList();
  }
}
