package org.shardspark.internal.split;

import java.util.List;
import org.jspecify.annotations.Nullable;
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
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.transcript.GrindingPuzzle;

/**
 * One member's workspace, made to look like that of the whole shard: each large operation is done
 * on the member's part, and the reducer joins the results. So neither the stages nor the back ends
 * know of splitting. What is small or linear in the stacked matrix, every member does alone.
 */
public final class SplitWorkspace implements Workspace {
  private final Workspace own;
  private final Reducer reducer;

  /** Kept from the columns' evaluation for the zerocheck, which follows it and closes them. */
  private @Nullable OwnRows rows;

  public SplitWorkspace(Workspace own, Reducer reducer) {
    this.own = own;
    this.reducer = reducer;
  }

  @Override
  public Matrix dft(Matrix coefficients, int logBlowup, int shift, Order order) {
    return shift == 1 && order == Order.BIT_REVERSED
        ? SplitCodeword.encode(own, reducer.share(), coefficients, logBlowup)
        : own.dft(coefficients, logBlowup, shift, order);
  }

  @Override
  public Matrix foldCodeword(Matrix codeword, Ext beta) {
    return codeword instanceof SplitCodeword split
        ? split.fold(own, reducer, beta)
        : own.foldCodeword(codeword, beta);
  }

  @Override
  public MerkleTree hashTree(Matrix matrix, int logRowsPerLeaf) {
    return matrix instanceof SplitCodeword split
        ? new SplitTree(
            own.hashTree(split.part(), logRowsPerLeaf), split.logHeight() - logRowsPerLeaf, reducer)
        : own.hashTree(matrix, logRowsPerLeaf);
  }

  @Override
  public MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves) {
    return tree instanceof SplitTree split
        ? split.open(own, (SplitCodeword) matrix, leaves)
        : own.openLeaves(tree, matrix, leaves);
  }

  @Override
  public LookupCircuit lookupCircuit(Tables tables, List<LookupFraction> fractions, int logRows) {
    return new SplitLookupCircuit(own, reducer, tables, fractions, logRows);
  }

  @Override
  public Ext[] evaluateColumns(Tables tables, Point point) {
    OwnRows mine = rowsOf(tables, point);
    rows = mine;
    Ext[] values = own.evaluateColumns(mine.tables(), mine.stripes().withoutOwner(point));
    int column = 0;
    for (int t = 0; t < tables.tables().size(); t++) {
      Ext factor = mine.factor(t, point);
      for (int end = column + tables.tables().get(t).chip().width(); column < end; column++) {
        values[column] = values[column].times(factor);
      }
    }
    return reducer.total(values);
  }

  @Override
  public ConstraintSums constraintSums(
      Tables tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    return new SplitConstraintSums(
        own,
        reducer,
        rowsOf(tables, point),
        new SplitConstraintSums.Terms(weights, publicValues, point, degree));
  }

  @Override
  public JaggedSums jaggedSums(JaggedColumns columns, Share share) {
    Share member = reducer.share();
    Share part =
        new Share(share.index() * member.count() + member.index(), share.count() * member.count());
    return new SplitJaggedSums(own.jaggedSums(columns, part), reducer);
  }

  @Override
  public boolean isLean() {
    return own.isLean();
  }

  @Override
  public BlockOperations blocks() {
    return own.blocks();
  }

  @Override
  public Scans scans() {
    return own.scans();
  }

  @Override
  public void finish() {
    own.finish();
  }

  @Override
  public Matrix upload(int[] cells, int logHeight) {
    return own.upload(cells, logHeight);
  }

  @Override
  public int[] download(Matrix matrix) {
    return own.download(matrix);
  }

  @Override
  public Matrix unpack(PackedTrace trace, int logHeight) {
    return own.unpack(trace, logHeight);
  }

  @Override
  public Matrix concatenate(Matrix source, List<Span> spans) {
    return own.concatenate(source, spans);
  }

  @Override
  public Matrix dft(Matrix coefficients, int logBlowup, Share share) {
    return own.dft(coefficients, logBlowup, share);
  }

  @Override
  public Matrix inverseDft(Matrix evaluations, int shift, Order order) {
    return own.inverseDft(evaluations, shift, order);
  }

  @Override
  public int grind(GrindingPuzzle puzzle) {
    return own.grind(puzzle);
  }

  @Override
  public ConstraintSums resumeConstraintSums(
      List<FoldedTable> tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree) {
    return own.resumeConstraintSums(tables, weights, publicValues, point, degree);
  }

  @Override
  public PathSums pathSums(int[] starts, Ext[] weights, List<Transitions> steps) {
    return own.pathSums(starts, weights, steps);
  }

  @Override
  public Matrix combineColumns(List<Matrix> matrices, Ext[] weights) {
    return own.combineColumns(matrices, weights);
  }

  @Override
  public Ext[] evaluateHalves(Matrix vector, Point point) {
    return own.evaluateHalves(vector, point);
  }

  @Override
  public Matrix foldCoefficients(Matrix vector, Ext beta) {
    return own.foldCoefficients(vector, beta);
  }

  @Override
  public void close() {
    own.close();
  }

  private OwnRows rowsOf(Tables tables, Point point) {
    OwnRows kept = rows;
    rows = null;
    return kept != null && kept.areOf(tables)
        ? kept
        : new OwnRows(own, tables, point.dimension(), reducer.share());
  }
}
