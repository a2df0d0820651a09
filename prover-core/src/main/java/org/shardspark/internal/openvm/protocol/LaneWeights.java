package org.shardspark.internal.openvm.protocol;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import org.shardspark.internal.field.Ext;

/**
 * How the lanes of a committed column make its value at a point of the skip domain's variable, and
 * that of its next row. A short table is evaluated as if its rows were repeated to fill a block,
 * but is committed with zeros between them.
 *
 * @param own for the value
 * @param next for the next row, as far as that is in the same block
 * @param carried for the next row, from the block that follows
 */
@SuppressWarnings("ArrayRecordComponent")
public record LaneWeights(Ext[] own, Ext[] next, Ext[] carried) {
  /** {@code lagrange} is {@link SkipDomain#lagrange} at the point. */
  public static LaneWeights of(Ext[] lagrange, int logHeight) {
    int lanes = lagrange.length;
    int stride = Math.max(1, lanes >> logHeight);
    Ext[] own = BABY_BEAR.zeros(lanes);
    for (int z = 0; z < lanes; z++) {
      own[z * stride % lanes] = own[z * stride % lanes].plus(lagrange[z]);
    }
    Ext[] next = BABY_BEAR.zeros(lanes);
    Ext[] carried = BABY_BEAR.zeros(lanes);
    System.arraycopy(own, 0, next, stride, lanes - stride);
    carried[0] = own[lanes - stride];
    return new LaneWeights(own, next, carried);
  }

  public Ext ofFirstRow() {
    return own[0];
  }

  public Ext ofLastRow() {
    return carried[0];
  }
}
