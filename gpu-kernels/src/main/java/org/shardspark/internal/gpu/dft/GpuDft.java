package org.shardspark.internal.gpu.dft;

import java.util.function.UnaryOperator;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.device.PartedMatrix;

/** The DFTs of columns on a card. */
public record GpuDft(Dft dft) implements DftOperations {
  /** Each part of a bit-reversed codeword is a coset. */
  private record Cosets(
      Dft dft,
      Matrix matrix,
      UnaryOperator<Matrix> coefficientsOf,
      UnaryOperator<GpuMatrix> targetFor,
      int logParts)
      implements PartedMatrix {
    @Override
    public int logHeight() {
      return matrix.logHeight() + logParts;
    }

    @Override
    public int width() {
      return matrix.width();
    }

    @Override
    public GpuMatrix part(int index, int logRun, int[] runs) {
      GpuMatrix coefficients = GpuMatrix.of(coefficientsOf.apply(matrix));
      return dft.someRowsOfCoset(coefficients, targetFor.apply(coefficients), index, logRun, runs);
    }
  }

  @Override
  public Matrix forward(Matrix coefficients, int logBlowup, int shift, Order order) {
    return dft.forward(GpuMatrix.of(coefficients), logBlowup, shift, order);
  }

  @Override
  public Matrix share(Matrix coefficients, int logBlowup, Share share) {
    return dft.share(GpuMatrix.of(coefficients), logBlowup, share);
  }

  @Override
  public Matrix inParts(Matrix coefficients, int logBlowup) {
    UnaryOperator<GpuMatrix> newMatrix =
        like -> dft.gpu().allocateMatrix(like.logHeight(), like.width());
    return new Cosets(dft, coefficients, UnaryOperator.identity(), newMatrix, logBlowup);
  }

  /** Nothing else needs the prepared coefficients, so they become the coset in place. */
  @Override
  public Matrix inParts(Matrix matrix, UnaryOperator<Matrix> prepare, int logBlowup) {
    return new Cosets(dft, matrix, prepare, UnaryOperator.identity(), logBlowup);
  }

  @Override
  public Matrix inverse(Matrix evaluations, int shift, Order order) {
    return dft.inverse(GpuMatrix.of(evaluations), shift, order);
  }
}
