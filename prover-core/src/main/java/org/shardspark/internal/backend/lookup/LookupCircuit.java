package org.shardspark.internal.backend.lookup;

import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.device.RoundSums;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;

/**
 * The layers of LogUp-GKR. The bottom layer has 2^logRows fractions for each lookup: one for each
 * row of its table, then (0, 1). Each layer above adds fractions 2j and 2j + 1 of the one below, as
 * (n0·d1 + n1·d0, d0·d1). The top layer has two for each lookup.
 */
public interface LookupCircuit extends Resource {
  Fractions top();

  /**
   * A family is 2^logFamily consecutive lookups. A back end whose sums over them are quicker than
   * the host's may offer families of more than one.
   */
  default int logFamily() {
    return 0;
  }

  /**
   * The sumcheck over the rows of the next layer down, and then over the members of each family:
   * the first call is for the layer of four fractions a lookup. The caller closes it before the
   * next call.
   *
   * <p>With (n0, d0) and (n1, d1) the fractions 2x and 2x + 1 of a family, member after member, the
   * summand at x is {@code lambda·(n0·d1 + n1·d0) + d0·d1 − 1}, of degree 2, which is zero on
   * padding. Pair j of family i weighs {@code weights[i]} times eq(j, the coordinates of {@code
   * point} before the round's own).
   *
   * @param point one coordinate for each bit of x, which is also the number of rounds. Without
   *     those of the members, each lookup is a family of its own
   */
  LayerSums nextLayer(Ext lambda, Ext[] weights, Point point);

  /** The rounds over one layer. */
  interface LayerSums extends RoundSums {
    /** The even and the odd fraction of each family, once every bit of x is bound. */
    Fractions remaining();
  }
}
