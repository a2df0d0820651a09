package org.shardspark.internal.backend.rows;

import java.util.List;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.trace.Witness;

/** Brings cells to the device and back. */
public interface RowOperations extends Witness.Device {
  /** A matrix from canonical cells, column after column. */
  Matrix upload(int[] cells, int logHeight);

  int[] download(Matrix matrix);

  /** Another workspace's matrix, for as long as this one is open. */
  default Matrix adopt(Matrix matrix) {
    return matrix;
  }

  /** The spans of a matrix's cells, end to end, as one row. */
  Matrix concatenate(Matrix source, List<Span> spans);
}
