package org.shardspark.internal.gpu.merkle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;
import org.shardspark.internal.gpu.device.PartedMatrix;

/**
 * Copies the runs of rows around some leaves into a matrix of their own, one run for each query.
 */
final class Neighbourhoods {
  private static final Kernel<CopyRuns> COPY_RUNS =
      new Kernel<>("merkle", "copy_runs", CopyRuns.class);

  private record RunCopy(int from, int to) {}

  private record CopyRuns(
      HashKernels.Leaves source,
      StructPointer<RunCopy> runs,
      int logRun,
      int logTargetHeight,
      Pointer target) {}

  private Neighbourhoods() {}

  /** Run i of the result is run {@code runs[i]} of the matrix, and zeros fill it up. */
  static GpuMatrix of(Gpu gpu, Matrix matrix, int logRun, int[] runs) {
    GpuMatrix target = gpu.allocateMatrix(Bits.logCeiling(runs.length) + logRun, matrix.width());
    gpu.queue().fill(target.address(0), target.cells(), 0);
    int logParts = PartedMatrix.logPartsOf(matrix);
    int logRunsOfAPart = matrix.logHeight() - logParts - logRun;
    Map<Integer, List<RunCopy>> byPart = new TreeMap<>();
    for (int query = 0; query < runs.length; query++) {
      byPart
          .computeIfAbsent(runs[query] >> logRunsOfAPart, part -> new ArrayList<>())
          .add(new RunCopy(runs[query] % (1 << logRunsOfAPart), query));
    }
    byPart.forEach(
        (index, copies) -> {
          if (matrix instanceof PartedMatrix parted) {
            try (GpuMatrix part =
                parted.part(index, logRun, copies.stream().mapToInt(RunCopy::from).toArray())) {
              copy(gpu, part, copies, logRun, target);
            }
          } else {
            copy(gpu, GpuMatrix.of(matrix), copies, logRun, target);
          }
        });
    return target;
  }

  private static void copy(
      Gpu gpu, GpuMatrix source, List<RunCopy> copies, int logRun, GpuMatrix target) {
    try (StructArray<RunCopy> table = gpu.upload(RunCopy.class, copies)) {
      gpu.launch(
          COPY_RUNS,
          Grid.of(copies.size(), Gpu.THREADS),
          new CopyRuns(
              new HashKernels.Leaves(source, 0),
              table,
              logRun,
              target.logHeight(),
              target.buffer()));
    }
  }
}
