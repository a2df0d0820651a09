package org.shardspark.internal.sp1.prover;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sumcheck.Summand;

/**
 * Subtracts K(zero row)·[row ≥ height] from each chip's summand, so that constraints need not hold
 * on padding. Pairs of padding then add nothing and pairs of real rows are unchanged, so only the
 * pair with a table's last row needs work.
 */
final class PaddingCorrection implements Summand {
  /**
   * The last entry of a table. The folded indicator is 0 before it, {@code indicator} at it and 1
   * after it.
   */
  record Boundary(int lastRow, Ext indicator, Ext onZeroRow) {
    Ext indicatorAt(Ext x) {
      return lastRow % 2 == 0 ? x.interpolate(indicator, KOALA_BEAR.one()) : x.times(indicator);
    }

    Boundary bind(Ext challenge) {
      return new Boundary(lastRow / 2, indicatorAt(challenge), onZeroRow);
    }
  }

  private final Summand realPairs;
  private List<Boundary> boundaries;
  private Point point;

  PaddingCorrection(Summand realPairs, List<Boundary> boundaries, Point point) {
    this.realPairs = realPairs;
    this.boundaries =
        boundaries.stream().filter(boundary -> !boundary.onZeroRow().isZero()).toList();
    this.point = point;
  }

  @Override
  public Ext[] sums() {
    Ext[] sums = realPairs.sums();
    Point pairPoint = point.withoutLast(1);
    for (Boundary boundary : boundaries) {
      Ext weight = boundary.onZeroRow().times(Eq.at(pairPoint, boundary.lastRow() / 2));
      for (int i = 0; i < sums.length; i++) {
        sums[i] =
            sums[i].minus(weight.times(boundary.indicatorAt(KOALA_BEAR.ext(i == 0 ? 0 : i + 1))));
      }
    }
    return sums;
  }

  @Override
  public void bind(Ext challenge) {
    realPairs.bind(challenge);
    boundaries = boundaries.stream().map(boundary -> boundary.bind(challenge)).toList();
    point = point.withoutLast(1);
  }
}
