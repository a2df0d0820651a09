package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.proof.GkrProof;
import org.shardspark.internal.transcript.Challenger;

/**
 * The tree of fractions. Its leaves go by table, then lookup, then row; each is a multiplicity over
 * α + Σ β^j·value_j + β^length·(bus + 1), and padding is 0 over α.
 */
public final class Gkr {
  /** The multilinear extensions of a layer's numerators and denominators at a point. */
  public record Claim(Point point, Ext numerator, Ext denominator) {}

  /** The challenges that weigh a tuple. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Challenges(Ext alpha, Ext[] betas) {
    public static Challenges sample(Challenger challenger, SegmentShape shape) {
      int longest =
          shape.tables().stream().mapToInt(t -> t.chip().air().longestTuple()).max().orElse(0);
      Ext alpha = challenger.sample();
      return new Challenges(
          alpha, Ext.progression(BABY_BEAR.one(), challenger.sample(), longest + 1));
    }

    public Ext busTerm(Lookup lookup) {
      return betas[lookup.values().size()].times(lookup.bus() + 1);
    }

    /** That of a segment without lookups. */
    public Claim emptyClaim() {
      return new Claim(new Point(BABY_BEAR, List.of()), BABY_BEAR.zero(), alpha);
    }
  }

  private Gkr() {}

  /** Joins the two fractions that a layer ends with. {@code point} is that of its sumcheck. */
  public static Claim claimBelow(Challenger challenger, GkrProof.Layer layer, Point point) {
    challenger.observeAll(
        List.of(
            layer.evenNumerator(),
            layer.evenDenominator(),
            layer.oddNumerator(),
            layer.oddDenominator()));
    Ext mu = challenger.sample();
    return new Claim(
        point.append(mu),
        mu.interpolate(layer.evenNumerator(), layer.oddNumerator()),
        mu.interpolate(layer.evenDenominator(), layer.oddDenominator()));
  }

  /** For each table and each of its lookups, the factor of eq(point, leaf) that its rows share. */
  public static List<List<Ext>> lookupWeights(SegmentShape shape, Point point) {
    List<List<Ext>> weights = new ArrayList<>();
    long leaf = 0;
    for (SegmentShape.Table table : shape.tables()) {
      List<Ext> ofTable = new ArrayList<>();
      int logRows = shape.logRows(table);
      for (int i = 0; i < table.chip().air().lookups().size(); i++, leaf += 1L << logRows) {
        ofTable.add(Eq.at(point.withoutLast(logRows), leaf >> logRows));
      }
      weights.add(ofTable);
    }
    return weights;
  }

  /** A short table's rows are repeated to fill a block, so each counts for this part of one. */
  public static int repetitionShare(SegmentShape shape, SegmentShape.Table table) {
    return BABY_BEAR.inversePowerOfTwo(shape.logRows(table) - table.logHeight());
  }
}
