package org.shardspark.internal.cpu;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.BlockOperations;
import org.shardspark.internal.backend.ConstraintSums;
import org.shardspark.internal.backend.ConstraintWeights;
import org.shardspark.internal.backend.FoldedTable;
import org.shardspark.internal.backend.JaggedColumns;
import org.shardspark.internal.backend.JaggedSums;
import org.shardspark.internal.backend.LookupCircuit;
import org.shardspark.internal.backend.LookupFraction;
import org.shardspark.internal.backend.Matrix;
import org.shardspark.internal.backend.MerkleTree;
import org.shardspark.internal.backend.Order;
import org.shardspark.internal.backend.PathSums;
import org.shardspark.internal.backend.Scans;
import org.shardspark.internal.backend.Share;
import org.shardspark.internal.backend.Span;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.backend.Transitions;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Hands each operation to its class. Memory goes back by becoming unreachable. */
final class CpuWorkspace implements Workspace {
  private final Field field;
  private final Workers workers;
  private final Programs code;
  private final HeapBudget.Lease lease;
  private final Dft dft;
  private final Basefold basefold;

  CpuWorkspace(Field field, Workers workers, Programs code, HeapBudget.Lease lease) {
    this.field = field;
    this.workers = workers;
    this.code = code;
    this.lease = lease;
    this.dft = new Dft(field, workers);
    this.basefold = new Basefold(field, workers);
  }

  @Override
  public boolean isLean() {
    return lease.isLean();
  }

  @Override
  public BlockOperations blocks() {
    return new CpuBlocks(field, workers, code);
  }

  @Override
  public Scans scans() {
    return new CpuScans(field, workers, code);
  }

  @Override
  public void finish() {
    // Every operation is over when it returns.
  }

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
  public Matrix unpack(PackedTrace trace, int logHeight) {
    return Unpacker.unpack(field, workers, trace, logHeight, 0);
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
  public Matrix dft(Matrix coefficients, int logBlowup, int shift, Order order) {
    return dft.forward(CpuMatrix.of(coefficients), logBlowup, shift, order);
  }

  @Override
  public Matrix dft(Matrix coefficients, int logBlowup, Share share) {
    return dft.share(CpuMatrix.of(coefficients), logBlowup, share);
  }

  @Override
  public Matrix inverseDft(Matrix evaluations, int shift, Order order) {
    return dft.inverse(CpuMatrix.of(evaluations), shift, order);
  }

  @Override
  public MerkleTree hashTree(Matrix matrix, int logRowsPerLeaf) {
    return new CpuTree(workers, CpuMatrix.of(matrix), logRowsPerLeaf);
  }

  @Override
  public MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves) {
    return ((OpenableTree) tree).open(workers, CpuMatrix.of(matrix), leaves);
  }

  @Override
  public int grind(GrindingPuzzle puzzle) {
    return Grinder.leastWitness(puzzle);
  }

  @Override
  public LookupCircuit lookupCircuit(Tables tables, List<LookupFraction> fractions, int logRows) {
    return new CpuLookupCircuit(field, workers, RowFractions.of(tables, fractions), logRows);
  }

  @Override
  public Ext[] evaluateColumns(Tables tables, Point point) {
    Column[] columns =
        tables.tables().stream()
            .flatMap(table -> Arrays.stream(Column.ofTable(tables, table)))
            .toArray(Column[]::new);
    EqWeights weights = new EqWeights(point);
    return workers.sum(
        field,
        columns.length,
        columns.length,
        () -> {
          Tile tile = new Tile(field);
          return (c, sums) -> {
            for (int first = 0; first < columns[c].length(); first += Tile.SIZE) {
              sums[c] = sums[c].plus(weights.weigh(tile.load(columns[c], first), first));
            }
          };
        });
  }

  @Override
  public ConstraintSums constraintSums(
      Tables tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    CpuConstraintSums sums = new CpuConstraintSums(workers, code, publicValues, point, degree);
    for (int t = 0; t < weights.size(); t++) {
      Tables.Table table = tables.tables().get(t);
      sums.addTable(table.chip(), weights.get(t), Column.ofTable(tables, table), table.height());
    }
    return sums;
  }

  @Override
  public ConstraintSums resumeConstraintSums(
      List<FoldedTable> tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    CpuConstraintSums sums = new CpuConstraintSums(workers, code, publicValues, point, degree);
    for (int t = 0; t < weights.size(); t++) {
      FoldedTable table = tables.get(t);
      sums.addTable(table.chip(), weights.get(t), Column.ofTable(table), table.height());
    }
    return sums;
  }

  @Override
  public JaggedSums jaggedSums(JaggedColumns columns, Share share) {
    return new CpuJaggedSums(workers, columns, share);
  }

  @Override
  public PathSums pathSums(int[] starts, Ext[] weights, List<Transitions> steps) {
    return new CpuPathSums(field, workers, starts, weights, steps);
  }

  @Override
  public Matrix combineColumns(List<Matrix> matrices, Ext[] weights) {
    return basefold.combineColumns(matrices, weights);
  }

  @Override
  public Ext[] evaluateHalves(Matrix vector, Point point) {
    return basefold.evaluateHalves(CpuMatrix.of(vector), point);
  }

  @Override
  public Matrix foldCoefficients(Matrix vector, Ext beta) {
    return basefold.foldCoefficients(CpuMatrix.of(vector), beta);
  }

  @Override
  public Matrix foldCodeword(Matrix codeword, Ext beta) {
    return basefold.foldCodeword(CpuMatrix.of(codeword), beta);
  }

  @Override
  public void close() {
    lease.close();
  }
}
