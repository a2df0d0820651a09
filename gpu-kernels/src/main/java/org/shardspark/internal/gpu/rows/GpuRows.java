package org.shardspark.internal.gpu.rows;

import java.util.List;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.gpu.derive.GpuDerivations;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;

/** Fills and reads matrices on a card. */
public record GpuRows(Gpu gpu, RowFiller filler) implements RowOperations {
  @Override
  public Matrix upload(int[] cells, int logHeight) {

    GpuMatrix matrix = gpu.allocateMatrix(logHeight, cells.length >> logHeight);
    gpu.queue().write(matrix.address(0), new Words().fps(gpu.field(), cells));
    return matrix;
  }

  @Override
  public int[] download(Matrix matrix) {
    GpuMatrix source = GpuMatrix.of(matrix);
    return gpu.readCells(source.address(0), Math.toIntExact(source.cells()));
  }

  @Override
  public Matrix adopt(Matrix matrix) {
    GpuMatrix copy = gpu.allocateMatrix(matrix.logHeight(), matrix.width());
    gpu.queue()
        .copy(GpuMatrix.of(matrix).address(0), copy.address(0), copy.cells() * Integer.BYTES);
    return copy;
  }

  @Override
  public Matrix concatenate(Matrix source, List<Span> spans) {
    return Concatenation.of(gpu, GpuMatrix.of(source), spans);
  }

  @Override
  public Matrix unpack(PackedTrace trace, int logHeight, int logLanes) {
    return Unpacker.unpack(gpu, trace, logHeight, logLanes);
  }

  @Override
  public Matrix fill(RecordedWitness witness, int logHeight, int logLanes) {
    return filler.fill(gpu, witness, logHeight, logLanes);
  }

  @Override
  public Derivations derivations() {
    return new GpuDerivations(gpu);
  }
}
