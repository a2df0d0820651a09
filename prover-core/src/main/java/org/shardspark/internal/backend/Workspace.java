package org.shardspark.internal.backend;

import java.util.List;
import org.shardspark.internal.commit.MerkleOpening;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.transcript.GrindingPuzzle;

/**
 * One proof's memory on a device, and the operations on it. For one thread at a time. What it
 * returns may be closed early, and is closed with it otherwise. Its matrices and trees may be read
 * by other workspaces of the same back end once a root has been asked for.
 */
public interface Workspace extends Resource {
  /** Whether it was given only {@link Footprint#leanBytes}. */
  boolean isLean();

  /** Waits for the work that was started, so that it can be timed. */
  void finish();

  BlockOperations blocks();

  Scans scans();

  /** A matrix from canonical cells, column after column. */
  Matrix upload(int[] cells, int logHeight);

  int[] download(Matrix matrix);

  /** The trace's columns end to end, then zeros, cut into the fewest columns of 2^logHeight. */
  Matrix unpack(PackedTrace trace, int logHeight);

  /** The spans of a matrix's cells, end to end, as one row. */
  Matrix concatenate(Matrix source, List<Span> spans);

  /** Evaluates each column, as coefficients, on shift·⟨ω⟩ of order 2^logBlowup times the height. */
  Matrix dft(Matrix coefficients, int logBlowup, int shift, Order order);

  /**
   * A share of the rows of the bit-reversed DFT with shift 1. There are a power of two of shares.
   */
  Matrix dft(Matrix coefficients, int logBlowup, Share share);

  /** The coefficients, in natural order, of columns of evaluations on shift·⟨ω⟩. */
  Matrix inverseDft(Matrix evaluations, int shift, Order order);

  /** Leaf i is the hash of 2^logRowsPerLeaf consecutive rows, row after row. */
  MerkleTree hashTree(Matrix matrix, int logRowsPerLeaf);

  /** Opens some leaves of a tree. {@code matrix} has the contents that the tree was built from. */
  MerkleOpening openLeaves(MerkleTree tree, Matrix matrix, int[] leaves);

  /** The least witness. */
  int grind(GrindingPuzzle puzzle);

  /**
   * The circuit over {@code fractions}, which are sorted by table. {@code logRows} is at least 2.
   */
  LookupCircuit lookupCircuit(Tables tables, List<LookupFraction> fractions, int logRows);

  /**
   * The multilinear extension of every column at a point: tables in order, columns as in {@link
   * Chip}.
   */
  Ext[] evaluateColumns(Tables tables, Point point);

  /**
   * {@code weights} has an entry for each table; no constraint has a degree above {@code degree}.
   */
  ConstraintSums constraintSums(
      Tables tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree);

  /**
   * The later rounds of {@link #constraintSums}. {@code point} lacks the coordinates of the
   * earlier.
   */
  ConstraintSums resumeConstraintSums(
      List<FoldedTable> tables,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree);

  /** Over a share of the stacked columns. */
  JaggedSums jaggedSums(JaggedColumns columns, Share share);

  PathSums pathSums(int[] starts, Ext[] weights, List<Transitions> steps);

  /** Σ weights[c]·column c, over the columns of all matrices: a vector over the extension. */
  Matrix combineColumns(List<Matrix> matrices, Ext[] weights);

  /** Σ_j eq(point, j)·vector[2j], and the same sum of vector[2j + 1]. */
  Ext[] evaluateHalves(Matrix vector, Point point);

  /** vector[2j] + beta·vector[2j + 1]. */
  Matrix foldCoefficients(Matrix vector, Ext beta);

  /**
   * The codeword of the folded coefficients, from a bit-reversed codeword with shift 1: the pair
   * (A, B) at ±y becomes (A + B)/2 + beta·(A − B)/(2y).
   */
  Matrix foldCodeword(Matrix codeword, Ext beta);
}
