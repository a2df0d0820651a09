package org.shardspark.internal.gpu.dft;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.device.PartedMatrix;

/** The DFTs of columns on a card. */
public record GpuDft(Dft dft) implements DftOperations {
  /** Each part of a bit-reversed codeword is a coset. Prepared coefficients become it in place. */
  private record Cosets(
      Dft dft, Matrix matrix, @Nullable UnaryOperator<Matrix> prepare, int logParts)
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
      GpuMatrix coefficients = GpuMatrix.of(prepare == null ? matrix : prepare.apply(matrix));
      GpuMatrix target =
          prepare == null ? dft.gpu().allocateMatrix(matrix.logHeight(), width()) : coefficients;
      return dft.someRowsOfCoset(coefficients, target, index, logRun, runs);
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
    return new Cosets(dft, coefficients, null, logBlowup);
  }

  @Override
  public Matrix inParts(Matrix matrix, UnaryOperator<Matrix> prepare, int logBlowup) {
    return new Cosets(dft, matrix, prepare, logBlowup);
  }

  @Override
  public Matrix inverse(Matrix evaluations, int shift, Order order) {
    return dft.inverse(GpuMatrix.of(evaluations), shift, order);
  }
}
