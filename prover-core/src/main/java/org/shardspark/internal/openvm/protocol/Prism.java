package org.shardspark.internal.openvm.protocol;

import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;

/** A point at which columns are evaluated: one coordinate for the lane, and some for the block. */
public record Prism(Ext lane, Point block) {
  /** The point of a stacked column's message that has the same value. */
  public Point unfolded(int logLanes) {
    Point point = block;
    for (int bit = logLanes - 1; bit >= 0; bit--) {
      point = point.append(lane.squared(bit));
    }
    return point;
  }
}
