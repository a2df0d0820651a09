package org.shardspark.internal.gpu;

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
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.backend.Scans;
import org.shardspark.internal.backend.Share;
import org.shardspark.internal.backend.Span;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.backend.Transitions;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.transcript.GrindingPuzzle;

/** Hands each operation to the class that launches its kernels. */
final class GpuWorkspace implements Workspace {
  private final Gpu gpu;
  private final Dft dft;
  private final ChipPrograms programs;
  private final ChunkCompiler compiler;
  private final boolean lean;
  private final Resource lease;
  private boolean closed;

  GpuWorkspace(
      Gpu gpu,
      Dft dft,
      ChipPrograms programs,
      ChunkCompiler compiler,
      boolean lean,
      Resource lease) {
    this.gpu = gpu;
    this.dft = dft;
    this.programs = programs;
    this.compiler = compiler;
    this.lean = lean;
    this.lease = lease;
  }

  @Override
  public boolean isLean() {
    return lean;
  }

  @Override
  public BlockOperations blocks() {
    return new GpuBlocks(gpu, programs, compiler);
  }

  @Override
  public Scans scans() {
    return new GpuScans(gpu, programs);
  }

  @Override
  public void finish() {
    gpu.queue().finish();
  }

  @Override
  public Matrix upload(int[] cells, int logHeight) {

    GpuMatrix matrix = gpu.allocateMatrix(logHeight, cells.length >> logHeight);
    gpu.queue().write(matrix.address(0), new Struct().fps(gpu.field(), cells));
    return matrix;
  }

  @Override
  public int[] download(Matrix matrix) {
    GpuMatrix source = GpuMatrix.of(matrix);
    return gpu.readCells(source.address(0), Math.toIntExact(source.cells()));
  }

  @Override
  public Matrix unpack(PackedTrace trace, int logHeight) {
    return Unpacker.unpack(gpu, trace, logHeight, 0);
  }

  @Override
  public Matrix concatenate(Matrix source, List<Span> spans) {
    return Concatenation.of(gpu, GpuMatrix.of(source), spans);
  }

  @Override
  public Matrix dft(Matrix coefficients, int logBlowup, int shift, Order order) {
    return dft.forward(GpuMatrix.of(coefficients), logBlowup, shift, order);
  }

  @Override
  public Matrix dft(Matrix coefficients, int logBlowup, Share share) {
    return dft.share(GpuMatrix.of(coefficients), logBlowup, share);
  }

  @Override
  public Matrix inverseDft(Matrix evaluations, int shift, Order order) {
    return dft.inverse(GpuMatrix.of(evaluations), shift, order);
  }

  @Override
  public MerkleTree hashTree(Matrix matrix, int logRowsPerLeaf) {
    return new GpuTree(gpu, GpuMatrix.of(matrix), logRowsPerLeaf, false);
  }

  @Override
  public MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves) {
    return ((GpuTree) tree).open(gpu, GpuMatrix.of(matrix), leaves);
  }

  @Override
  public int grind(GrindingPuzzle puzzle) {
    return Grinder.leastWitness(gpu, puzzle);
  }

  @Override
  public LookupCircuit lookupCircuit(Tables tables, List<LookupFraction> fractions, int logRows) {
    return new GpuLookupCircuit(gpu, LookupLayers.ofTables(gpu, tables, fractions, logRows));
  }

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
        ZerocheckTables.ofTrace(gpu, tables, weights, programs), publicValues, point, degree);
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
  public JaggedSums jaggedSums(JaggedColumns columns, Share share) {
    return new GpuJaggedSums(gpu, columns, share);
  }

  @Override
  public PathSums pathSums(int[] starts, Ext[] weights, List<Transitions> steps) {
    return new GpuPathSums(gpu, starts, weights, steps);
  }

  @Override
  public Matrix combineColumns(List<Matrix> matrices, Ext[] weights) {
    return BasefoldKernels.combine(gpu, matrices, weights);
  }

  @Override
  public Ext[] evaluateHalves(Matrix vector, Point point) {
    return BasefoldKernels.evaluateHalves(gpu, GpuMatrix.of(vector), point);
  }

  @Override
  public Matrix foldCoefficients(Matrix vector, Ext beta) {
    return BasefoldKernels.foldCoefficients(gpu, GpuMatrix.of(vector), beta);
  }

  @Override
  public Matrix foldCodeword(Matrix codeword, Ext beta) {
    return BasefoldKernels.foldCodeword(gpu, GpuMatrix.of(codeword), beta, dft.twiddles());
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      lease.close();
    }
  }

  private ConstraintSums sumsOf(
      ZerocheckTables tables, List<Integer> publicValues, Point point, int degree) {
    return new GpuConstraintSums(gpu, compiler, tables, publicValues, point, degree);
  }
}
