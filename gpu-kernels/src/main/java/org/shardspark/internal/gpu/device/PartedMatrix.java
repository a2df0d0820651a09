package org.shardspark.internal.gpu.device;

import java.util.function.ObjIntConsumer;
import org.shardspark.internal.backend.device.Matrix;

/** A matrix whose rows are on the card only a part at a time. The parts are equally tall. */
public interface PartedMatrix extends Matrix {
  int logParts();

  /** Shows each part with its index. Any other matrix is its own only part. */
  static void forEachPart(Matrix matrix, ObjIntConsumer<GpuMatrix> use) {
    if (matrix instanceof PartedMatrix parted) {
      for (int index = 0; index < 1 << parted.logParts(); index++) {
        try (GpuMatrix part = parted.part(index)) {
          use.accept(part, index);
        }
      }
    } else {
      use.accept(GpuMatrix.of(matrix), 0);
    }
  }

  static int logPartsOf(Matrix matrix) {
    return matrix instanceof PartedMatrix parted ? parted.logParts() : 0;
  }

  /** The caller closes it. */
  default GpuMatrix part(int index) {
    return part(index, logHeight() - logParts(), new int[] {0});
  }

  /** A part in which only the runs of 2^logRun rows with these numbers need be right. */
  GpuMatrix part(int index, int logRun, int[] runs);

  @Override
  default void close() {}
}
