package org.shardspark.internal.gpu;

import java.util.List;
import org.shardspark.internal.backend.BlockMap;
import org.shardspark.internal.backend.BlockOperations;
import org.shardspark.internal.backend.ColumnView;
import org.shardspark.internal.backend.ConstraintWeights;
import org.shardspark.internal.backend.LookupCircuit;
import org.shardspark.internal.backend.LookupFraction;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.MerkleTree;
import org.shardspark.internal.backend.RetiringSums;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.backend.ViewedTable;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;

/** Hands each operation on blocks to the class that launches its kernels. */
record GpuBlocks(Gpu gpu, ChipPrograms programs, ChunkCompiler compiler)
    implements BlockOperations {
  @Override
  public Matrix unpack(PackedTrace trace, int logHeight, int logLanes) {
    return Unpacker.unpack(gpu, trace, logHeight, logLanes);
  }

  @Override
  public Matrix map(Matrix source, BlockMap map) {
    // At the far end, so that it leaves no gap before the codeword that is made from it.
    long bytes = GpuMatrix.of(source).cells() * Integer.BYTES;
    GpuMatrix target =
        new GpuMatrix(gpu.arena().allocateLasting(bytes), source.logHeight(), source.width());
    new BlockKernels(gpu, map.logLanes()).map(ColumnView.of(source), map, target, false);
    return target;
  }

  @Override
  public Matrix mapByLane(List<ColumnView> columns, BlockMap map) {
    int blocks = columns.stream().mapToInt(column -> column.height() >> map.logLanes()).sum();
    GpuMatrix target = gpu.allocateMatrix(map.logLanes(), blocks);
    new BlockKernels(gpu, map.logLanes()).map(columns, map, target, true);
    return target;
  }

  @Override
  public List<Ext> laneSums(List<ColumnView> columns, int logLanes, Point point) {
    return new BlockKernels(gpu, logLanes).sums(columns, point);
  }

  @Override
  public Ext[] constraintLaneSums(
      Tables tables, List<Ext[]> weights, List<Integer> publicValues, int logLanes, Point point) {
    return new RowConstraints(gpu, programs, publicValues)
        .laneSums(compiler, tables, weights, logLanes, point);
  }

  @Override
  public RetiringSums constraintSums(
      List<ViewedTable> tables,
      Ext[] laneWeights,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    ZerocheckTables bound = ZerocheckTables.ofBlocks(gpu, tables, laneWeights, weights, programs);
    return new GpuConstraintSums(gpu, compiler, bound, publicValues, point, degree);
  }

  @Override
  public List<Matrix> evaluateConstraints(List<ViewedTable> tables, List<Integer> publicValues) {
    return new RowConstraints(gpu, programs, publicValues).evaluate(tables);
  }

  @Override
  public LookupCircuit joinedCircuit(
      List<List<ColumnView>> tables, List<LookupFraction> fractions, int logRows) {
    return new GpuLookupCircuit(gpu, LookupLayers.joined(gpu, tables, fractions, logRows));
  }

  @Override
  public MerkleTree hashCosets(Matrix codeword, int logCoset) {
    return new GpuTree(gpu, GpuMatrix.of(codeword), logCoset, true);
  }
}
