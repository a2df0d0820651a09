package org.shardspark.internal.openvm.verifier;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.proof.SegmentProof;
import org.shardspark.internal.openvm.proof.ZerocheckProof;
import org.shardspark.internal.openvm.protocol.ColumnValues;
import org.shardspark.internal.openvm.protocol.Gkr;
import org.shardspark.internal.openvm.protocol.LaneWeights;
import org.shardspark.internal.openvm.protocol.Prism;
import org.shardspark.internal.openvm.protocol.SkipDomain;
import org.shardspark.internal.openvm.protocol.Zerocheck;

/** From the constraints and the claim on the leaves to the value of each column at one point. */
final class ZerocheckVerifier {
  private final Checks checks;
  private final SegmentShape shape;
  private final SkipDomain domain;
  private final ZerocheckProof proof;
  private final List<SegmentProof.ChipHeader> headers;
  private final List<ColumnValues> columns;

  ZerocheckVerifier(
      Checks checks, SegmentShape shape, SegmentProof proof, List<ColumnValues> columns) {
    this.checks = checks;
    this.shape = shape;
    this.domain = new SkipDomain(shape.parameters().logSkip());
    this.proof = proof.zerocheck();
    this.headers = proof.chips();
    this.columns = columns;
  }

  Prism verify(Gkr.Challenges challenges, Gkr.Claim leaves) {
    Zerocheck zerocheck = Zerocheck.sample(checks.challenger(), shape, leaves.point());
    List<Zerocheck.TableWeights> weights =
        Zerocheck.weigh(checks.challenger(), proof.numerators(), proof.denominators());
    Ext lane = checks.skipRound(domain, claimedSum(challenges, leaves, weights), proof.skipRound());
    Checks.Remainder rest = checks.sumcheck(proof.skipRound().evaluate(lane), proof.rounds());
    Prism point = new Prism(lane, rest.point());
    checks.challenger().observeAll(ColumnValues.inStackOrder(shape, columns));

    Ext[] lagrange = domain.lagrange(lane);
    Ext lookupFactor = domain.evaluate(zerocheck.lookupLanes(), lane);
    Ext constraintFactor = domain.evaluate(zerocheck.constraintLanes(domain), lane);
    List<List<Ext>> lookupWeights = Gkr.lookupWeights(shape, leaves.point());
    IntFunction<Ext> ofTable =
        t -> {
          SegmentShape.Table table = shape.tables().get(t);
          Ext[] nodes = nodes(t, lagrange, point.block());
          Ext lookups = lookups(table, nodes, challenges, lookupWeights.get(t), weights.get(t));
          Ext constraints =
              BABY_BEAR.dot(
                  List.of(zerocheck.constraintWeights(table.chip(), weights.get(t).constraints())),
                  table.chip().air().constraints().stream().map(node -> nodes[node]).toList());
          Ext value = lookups.times(lookupFactor).plus(constraints.times(constraintFactor));
          return value.times(blockFactor(table, zerocheck.blocks(), point.block()));
        };
    Ext summand =
        IntStream.range(0, weights.size())
            .parallel()
            .mapToObj(ofTable)
            .reduce(BABY_BEAR.zero(), Ext::plus);
    checks.require(
        rest.value().equals(summand), "the opened columns break a constraint or a lookup");
    return point;
  }

  private Ext claimedSum(
      Gkr.Challenges challenges, Gkr.Claim leaves, List<Zerocheck.TableWeights> weights) {
    checks.require(
        proof.numerators().stream().reduce(BABY_BEAR.zero(), Ext::plus).equals(leaves.numerator()),
        "the tables' numerators do not add up to the leaves'");
    checks.require(
        proof.denominators().stream()
            .reduce(challenges.alpha(), Ext::plus)
            .equals(leaves.denominator()),
        "the tables' denominators do not add up to the leaves'");
    Ext sum = BABY_BEAR.zero();
    for (int t = 0; t < weights.size(); t++) {
      sum =
          sum.plus(weights.get(t).combine(proof.numerators().get(t), proof.denominators().get(t)));
    }
    return sum;
  }

  private Ext[] nodes(int index, Ext[] lagrange, Point blocks) {
    SegmentShape.Table table = shape.tables().get(index);
    LaneWeights lanes = LaneWeights.of(lagrange, table.logHeight());
    Point block = blocks.last(shape.logBlocks(table));
    Ext firstRow = lanes.ofFirstRow().times(Eq.at(block, 0));
    Ext lastRow = lanes.ofLastRow().times(Eq.at(block, (1L << block.dimension()) - 1));
    ColumnValues values = columns.get(index);
    List<Integer> publicValues = headers.get(table.component().id()).publicValues();
    Chip chip = table.chip();
    return chip.air()
        .evaluate(
            leaf ->
                switch (leaf.op()) {
                  case PUBLIC -> BABY_BEAR.ext(publicValues.get(leaf.a()));
                  case MAIN, PREPROCESSED -> values.own().get(chip.columnOf(leaf));
                  case MAIN_NEXT, PREPROCESSED_NEXT -> values.next().get(chip.columnOf(leaf));
                  case FIRST_ROW -> firstRow;
                  case LAST_ROW -> lastRow;
                  case TRANSITION -> lastRow.complement();
                  default -> throw new IllegalArgumentException(leaf.op() + " is no leaf");
                });
  }

  private Ext lookups(
      SegmentShape.Table table,
      Ext[] nodes,
      Gkr.Challenges challenges,
      List<Ext> lookupWeights,
      Zerocheck.TableWeights weights) {
    List<Ext> numerators = new ArrayList<>();
    List<Ext> denominators = new ArrayList<>();
    for (Lookup lookup : table.chip().air().lookups()) {
      List<Ext> tuple = lookup.values().stream().map(node -> nodes[node]).toList();
      numerators.add(nodes[lookup.multiplicity()].times(Gkr.repetitionShare(shape, table)));
      denominators.add(
          BABY_BEAR.dot(tuple, Arrays.asList(challenges.betas())).plus(challenges.busTerm(lookup)));
    }
    return weights.combine(
        BABY_BEAR.dot(lookupWeights, numerators), BABY_BEAR.dot(lookupWeights, denominators));
  }

  /** A table is multiplied by each variable that it lacks, which keeps its sum. */
  private Ext blockFactor(SegmentShape.Table table, Point weighted, Point point) {
    int own = shape.logBlocks(table);
    return point.withoutLast(own).coordinates().stream()
        .reduce(Eq.of(weighted.last(own), point.last(own)), Ext::times);
  }
}
