package org.shardspark.internal.gpu.zerocheck;

import java.util.List;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.zerocheck.ConstraintSums;
import org.shardspark.internal.backend.zerocheck.ConstraintWeights;
import org.shardspark.internal.backend.zerocheck.FoldedTable;
import org.shardspark.internal.backend.zerocheck.RetiringSums;
import org.shardspark.internal.backend.zerocheck.ViewedTable;
import org.shardspark.internal.backend.zerocheck.ZerocheckOperations;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.multilinear.ColumnEvaluation;
import org.shardspark.internal.multilinear.Point;

/** The sums over columns and constraints on a card. */
public record GpuZerocheck(Gpu gpu, ChipPrograms programs, ChunkCompiler compiler, boolean lean)
    implements ZerocheckOperations {
  @Override
  public Ext[] evaluateColumns(Tables tables, Point point) {
    return ColumnEvaluation.evaluate(gpu, tables, point);
  }

  @Override
  public ConstraintSums constraintSums(
      Tables tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    return sumsOf(
        ZerocheckTables.ofTrace(gpu, tables, weights, programs, lean), publicValues, point, degree);
  }

  @Override
  public ConstraintSums resumeConstraintSums(
      List<FoldedTable> tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    return sumsOf(
        ZerocheckTables.ofFolded(gpu, tables, weights, programs), publicValues, point, degree);
  }

  @Override
  public Ext[] constraintLaneSums(
      Tables tables, List<Ext[]> weights, List<Integer> publicValues, int logLanes, Point point) {
    return new RowConstraints(gpu, programs, publicValues)
        .laneSums(compiler, tables, weights, logLanes, point);
  }

  @Override
  public RetiringSums blockConstraintSums(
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

  private ConstraintSums sumsOf(
      ZerocheckTables tables, List<Integer> publicValues, Point point, int degree) {
    return new GpuConstraintSums(gpu, compiler, tables, publicValues, point, degree);
  }
}
