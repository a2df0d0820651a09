package org.shardspark.internal.gpu.device;

import org.shardspark.internal.backend.device.Matrix;

/** A matrix whose rows are on the card only a part at a time. The parts are equally tall. */
public interface PartedMatrix extends Matrix {
  int logParts();

  /** The caller closes it. */
  GpuMatrix part(int index);

  /** A part in which only the runs of 2^logRun rows with these numbers need be right. */
  GpuMatrix part(int index, int logRun, int[] runs);

  @Override
  default void close() {}
}
