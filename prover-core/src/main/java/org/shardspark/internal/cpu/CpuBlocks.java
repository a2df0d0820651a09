package org.shardspark.internal.cpu;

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
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;

/** Hands each operation on blocks to its class. */
record CpuBlocks(Field field, Workers workers, Programs code) implements BlockOperations {
  @Override
  public Matrix unpack(PackedTrace trace, int logHeight, int logLanes) {
    return Unpacker.unpack(field, workers, trace, logHeight, logLanes);
  }

  @Override
  public Matrix map(Matrix source, BlockMap map) {
    CpuMatrix target = new CpuMatrix(field, source.logHeight(), source.width());
    tiles(map.logLanes()).map(ColumnView.of(source), map, target.cells(), false);
    return target;
  }

  @Override
  public Matrix mapByLane(List<ColumnView> columns, BlockMap map) {
    int blocks = columns.stream().mapToInt(column -> column.height() >> map.logLanes()).sum();
    CpuMatrix target = new CpuMatrix(field, map.logLanes(), blocks);
    tiles(map.logLanes()).map(columns, map, target.cells(), true);
    return target;
  }

  @Override
  public List<Ext> laneSums(List<ColumnView> columns, int logLanes, Point point) {
    return tiles(logLanes).sums(columns, point);
  }

  @Override
  public Ext[] constraintLaneSums(
      Tables tables, List<Ext[]> weights, List<Integer> publicValues, int logLanes, Point point) {
    return new RowConstraints(field, workers, code, publicValues)
        .laneSums(tables, weights, logLanes, point);
  }

  @Override
  public RetiringSums constraintSums(
      List<ViewedTable> tables,
      Ext[] laneWeights,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    CpuConstraintSums sums = new CpuConstraintSums(workers, code, publicValues, point, degree);
    for (int t = 0; t < tables.size(); t++) {
      Column[] bound =
          tiles(Bits.logCeiling(laneWeights.length)).bind(tables.get(t).columns(), laneWeights);
      sums.addTable(tables.get(t).chip(), weights.get(t), bound, bound[0].length());
    }
    return sums;
  }

  @Override
  public List<Matrix> evaluateConstraints(List<ViewedTable> tables, List<Integer> publicValues) {
    return tables.stream()
        .<Matrix>map(new RowConstraints(field, workers, code, publicValues)::evaluate)
        .toList();
  }

  @Override
  public LookupCircuit joinedCircuit(
      List<List<ColumnView>> tables, List<LookupFraction> fractions, int logRows) {
    return new CpuLookupCircuit(
        field, workers, JoinedFractions.of(field, tables, fractions, logRows), logRows);
  }

  @Override
  public MerkleTree hashCosets(Matrix codeword, int logCoset) {
    return new CosetTree(workers, CpuMatrix.of(codeword), logCoset);
  }

  private BlockTiles tiles(int logLanes) {
    return new BlockTiles(field, workers, logLanes);
  }
}
