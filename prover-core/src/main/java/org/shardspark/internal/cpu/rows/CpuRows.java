package org.shardspark.internal.cpu.rows;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.rows.RowOperations;
import org.shardspark.internal.cpu.derive.CpuDerivations;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;

/** Fills and reads matrices on the heap. */
public record CpuRows(Field field, Workers workers, RowFiller filler) implements RowOperations {
  @Override
  public Matrix upload(int[] cells, int logHeight) {
    CpuMatrix matrix = new CpuMatrix(field, logHeight, cells.length >> logHeight);
    matrix.cells().write(0, cells, cells.length);
    return matrix;
  }

  @Override
  public int[] download(Matrix matrix) {
    int[] cells = new int[Math.multiplyExact(matrix.width(), 1 << matrix.logHeight())];
    Arrays.setAll(cells, CpuMatrix.of(matrix).cells()::get);
    return cells;
  }

  @Override
  public Matrix concatenate(Matrix source, List<Span> spans) {
    CpuMatrix row = new CpuMatrix(field, 0, spans.stream().mapToInt(Span::length).sum());
    long next = 0;
    for (Span span : spans) {
      row.cells().copy(next, CpuMatrix.of(source).cells(), span.start(), span.length());
      next += span.length();
    }
    return row;
  }

  @Override
  public Matrix unpack(PackedTrace trace, int logHeight, int logLanes) {
    return Unpacker.unpack(field, workers, trace, logHeight, logLanes);
  }

  @Override
  public Matrix fill(RecordedWitness witness, int logHeight, int logLanes) {
    return filler.fill(field, witness, logHeight, logLanes);
  }

  @Override
  public Derivations derivations() {
    return new CpuDerivations(workers);
  }
}
