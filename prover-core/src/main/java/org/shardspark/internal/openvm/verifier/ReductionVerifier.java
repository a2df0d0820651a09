package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.Iterator;
import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.Stack;
import org.shardspark.internal.openvm.proof.ReductionProof;
import org.shardspark.internal.openvm.protocol.ColumnValues;
import org.shardspark.internal.openvm.protocol.LaneWeights;
import org.shardspark.internal.openvm.protocol.Prism;
import org.shardspark.internal.openvm.protocol.SkipDomain;
import org.shardspark.internal.sumcheck.Univariate;

/** From the columns' values and their next rows' to the stacked columns' values at one point. */
final class ReductionVerifier {
  private final Checks checks;
  private final SegmentShape shape;
  private final SkipDomain domain;
  private final Prism rows;

  ReductionVerifier(Checks checks, SegmentShape shape, Prism rows) {
    this.checks = checks;
    this.shape = shape;
    this.domain = new SkipDomain(shape.parameters().logSkip());
    this.rows = rows;
  }

  Prism verify(ReductionProof proof, List<ColumnValues> columns) {
    Ext lambda = checks.challenger().sample();
    Ext claim = new Univariate(ColumnValues.inStackOrder(shape, columns)).evaluate(lambda);
    Ext lane = checks.skipRound(domain, claim, proof.skipRound());
    Checks.Remainder rest = checks.sumcheck(proof.skipRound().evaluate(lane), proof.rounds());
    Prism point = new Prism(lane, rest.point());
    proof.openings().forEach(checks.challenger()::observeAll);
    checks.require(
        rest.value().equals(summand(proof.openings(), lambda, point)),
        "the stacked columns do not hold the opened ones");
    return point;
  }

  private Ext summand(List<List<Ext>> openings, Ext lambda, Prism point) {
    Ext[] rowLagrange = domain.lagrange(rows.lane());
    List<Ext> lagrange = List.of(domain.lagrange(point.lane()));
    int logHeight = shape.parameters().logStackingHeight();
    Ext sum = BABY_BEAR.zero();
    Ext weight = BABY_BEAR.one();
    Iterator<List<Ext>> stackedValues = openings.iterator();
    for (Stack stack : shape.commitments()) {
      List<Ext> stacked = stackedValues.next();
      long cell = 0;
      for (Stack.Part part : stack.parts()) {
        SegmentShape.Table table = shape.tables().get(part.table());
        LaneWeights lanes = LaneWeights.of(rowLagrange, table.logHeight());
        Ext kernel = kernel(table, lanes, lagrange, point.block(), lambda);
        Point place = point.block().withoutLast(shape.logBlocks(table));
        for (int c = 0; c < part.width(); c++, cell += 1L << part.logRows()) {
          Ext factor = weight.times(kernel).times(Eq.at(place, cell >> part.logRows()));
          sum = sum.plus(factor.times(stacked.get((int) (cell >> logHeight))));
          weight = weight.times(lambda.squared(1));
        }
      }
    }
    return sum;
  }

  /** The weight of a column's cells in its value plus λ times that of its next row. */
  private Ext kernel(
      SegmentShape.Table table, LaneWeights lanes, List<Ext> lagrange, Point blocks, Ext lambda) {
    Point block = blocks.last(shape.logBlocks(table));
    Point row = rows.block().last(block.dimension());
    Ext same = Eq.of(block, row);
    Ext own = BABY_BEAR.dot(lagrange, List.of(lanes.own())).times(same);
    if (!table.component().readsNext()) {
      return own;
    }
    Ext next = BABY_BEAR.dot(lagrange, List.of(lanes.next())).times(same);
    Ext carried = BABY_BEAR.dot(lagrange, List.of(lanes.carried())).times(follows(block, row));
    return own.plus(lambda.times(next.plus(carried)));
  }

  /** The multilinear extension of [after = before + 1], wrapping around, from the top bit down. */
  private static Ext follows(Point after, Point before) {
    Ext equal = BABY_BEAR.one();
    Ext follows = BABY_BEAR.one();
    for (int i = 0; i < after.dimension(); i++) {
      Ext a = after.get(i);
      Ext b = before.get(i);
      follows = b.interpolate(a.times(equal), a.complement().times(follows));
      equal = equal.times(Eq.of(a, b));
    }
    return follows;
  }
}
