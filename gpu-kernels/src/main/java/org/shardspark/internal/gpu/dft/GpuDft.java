package org.shardspark.internal.gpu.dft;

import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Share;
import org.shardspark.internal.backend.dft.DftOperations;
import org.shardspark.internal.backend.dft.Order;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.device.PartedMatrix;

/** The DFTs of columns on a card. */
public record GpuDft(Dft dft) implements DftOperations {
  /** Each part of a bit-reversed codeword is a coset. */
  private record Cosets(Dft dft, GpuMatrix coefficients, int logParts) implements PartedMatrix {
    @Override
    public int logHeight() {
      return coefficients.logHeight() + logParts;
    }

    @Override
    public int width() {
      return coefficients.width();
    }

    @Override
    public GpuMatrix part(int index) {
      return dft.share(coefficients, logParts, new Share(index, 1 << logParts));
    }

    @Override
    public GpuMatrix part(int index, int logRun, int[] runs) {
      return dft.someRowsOfCoset(coefficients, index, logRun, runs);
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
    return new Cosets(dft, GpuMatrix.of(coefficients), logBlowup);
  }

  @Override
  public Matrix inverse(Matrix evaluations, int shift, Order order) {
    return dft.inverse(GpuMatrix.of(evaluations), shift, order);
  }
}
