package org.shardspark.internal.trace;

import org.shardspark.internal.field.Bits;

/** The size of one chip's table in a {@link Witness}. */
public interface TableShape {
  String chip();

  int height();

  int width();

  default long cells() {
    return (long) height() * width();
  }

  /** Once stacked, its rows lie 2^this cells apart. See {@link Witness#stack}. */
  default int logStride(int logLanes) {
    return Math.max(0, logLanes - Bits.logCeiling(height()));
  }

  default long stackedCells(int logLanes) {
    return cells() << logStride(logLanes);
  }
}
