package org.shardspark.internal.backend.dft;

import java.util.function.UnaryOperator;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Share;

/** Transforms all columns of a matrix between coefficients and evaluations on a coset. */
public interface DftOperations {
  /** Evaluates each column, as coefficients, on shift·⟨ω⟩ of order 2^logBlowup times the height. */
  Matrix forward(Matrix coefficients, int logBlowup, int shift, Order order);

  /**
   * A share of the rows of the bit-reversed DFT with shift 1. There are a power of two of shares.
   */
  Matrix share(Matrix coefficients, int logBlowup, Share share);

  /**
   * The bit-reversed DFT with shift 1, only to be hashed and opened while the coefficients last. A
   * back end may compute it at each use, in parts that are no larger than the coefficients.
   */
  default Matrix inParts(Matrix coefficients, int logBlowup) {
    return forward(coefficients, logBlowup, 1, Order.BIT_REVERSED);
  }

  /**
   * The same for coefficients that {@code prepare} makes from a matrix, in its shape, as often as
   * asked.
   */
  default Matrix inParts(Matrix matrix, UnaryOperator<Matrix> prepare, int logBlowup) {
    try (Matrix coefficients = prepare.apply(matrix)) {
      return forward(coefficients, logBlowup, 1, Order.BIT_REVERSED);
    }
  }

  /** The coefficients, in natural order, of columns of evaluations on shift·⟨ω⟩. */
  Matrix inverse(Matrix evaluations, int shift, Order order);
}
