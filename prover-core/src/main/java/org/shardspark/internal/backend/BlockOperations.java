package org.shardspark.internal.backend;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.trace.PackedTrace;

/**
 * A workspace's operations on columns whose height is a power of two. Their rows come in blocks of
 * 2^logLanes, at most 32: row {@code block·2^logLanes + lane}. No column is shorter than a block.
 */
public interface BlockOperations {
  /**
   * As {@link Workspace#unpack}, but a column that is shorter than a block is spread evenly over
   * one, with zeros between its cells.
   */
  Matrix unpack(PackedTrace trace, int logHeight, int logLanes);

  Matrix map(Matrix source, BlockMap map);

  /**
   * The mapped columns end to end, each lane by lane: cell {@code lane·blocks + block} of a column.
   */
  Matrix mapByLane(List<ColumnView> columns, BlockMap map);

  /** For each column and then each lane, Σ_block eq(point, block)·cell. */
  List<Ext> laneSums(List<ColumnView> columns, int logLanes, Point point);

  /**
   * For each lane, Σ_block eq(point, block)·Σ_j weights[j]·c_j(row), over all tables. Their columns
   * are laid out as {@link #mapByLane} does, and {@code weights} has an entry for each.
   */
  Ext[] constraintLaneSums(
      Tables tables, List<Ext[]> weights, List<Integer> publicValues, int logLanes, Point point);

  /**
   * As {@link Workspace#constraintSums}, for tables with a row for each block: Σ_lane
   * laneWeights[lane]·cell. The point has at least one coordinate.
   */
  RetiringSums constraintSums(
      List<ViewedTable> tables,
      Ext[] laneWeights,
      List<ConstraintWeights> weights,
      List<Integer> publicValues,
      Point point,
      int degree);

  /** For each table, a matrix with a column for each of its constraints: its value on each row. */
  List<Matrix> evaluateConstraints(List<ViewedTable> tables, List<Integer> publicValues);

  /**
   * Lays the rows of all fractions end to end and cuts them into pieces of 2^logRows, which are the
   * lookups of the circuit. The fractions are sorted by descending height, at least 4, and read no
   * rotated column.
   */
  LookupCircuit joinedCircuit(
      List<List<ColumnView>> tables, List<LookupFraction> fractions, int logRows);

  /**
   * A tree over a bit-reversed codeword, for {@link Workspace#openLeaves}. With n leaves, leaf i
   * has the rows at ω^(i + t·n) for t below 2^logCoset, and its digest is the root of a tree over
   * the hashes of those rows.
   */
  MerkleTree hashCosets(Matrix codeword, int logCoset);
}
