package org.shardspark.internal.prover;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.shardspark.internal.air.Parameters;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.JaggedColumns;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.trace.ShardShape;
import org.shardspark.internal.trace.Stacking;

/** Bounds on the device memory of a proof, from the sizes of each stage's buffers. */
public final class MemoryEstimate {
  private static final long CELL = Integer.BYTES;
  private static final long EXT = Ext.DEGREE * CELL;
  private static final long FRACTION = 2 * EXT;

  /** A tree has twice as many digests as leaves. */
  private static final long TREE_PER_LEAF = 2 * Digest.LENGTH * CELL;

  /** Dispatch tables, openings and alignment. */
  private static final long SMALL_BUFFERS = 32L << 20;

  /** Code, weights and sums, for each column and each node of a chip's DAG. */
  private static final long PER_COLUMN_OR_NODE = 256;

  /** A back end may round each lookup's part of a layer up to this many fractions. */
  private static final int FRACTION_ALIGNMENT = 8;

  private MemoryEstimate() {}

  static Footprint ofKey(Stacking stacking, long packedBytes) {
    return Footprint.of(
        SMALL_BUFFERS + packedBytes + stackedAndTree(stacking) + codeword(stacking));
  }

  /** What a {@link Prover} holds for as long as it is open. */
  public static long ofKey(ShardShape shape) {
    return ofKey(shape.preprocessed(), CELL * shape.preprocessed().cells()).bytes();
  }

  /** What one proof needs beside its key. */
  public static Footprint ofShard(ShardShape shape) {
    long resident = SMALL_BUFFERS + descriptors(shape) + stackedAndTree(shape.main());
    long codeword = codeword(shape.main());
    long scratch =
        eqTables(shape)
            + LongStream.of(lookupCircuit(shape), zerocheck(shape), jagged(shape), basefold(shape))
                .max()
                .orElseThrow();
    return new Footprint(resident + codeword + scratch, resident + Math.max(codeword, scratch));
  }

  private static long descriptors(ShardShape shape) {
    return PER_COLUMN_OR_NODE
        * shape.tables().stream()
            .mapToLong(table -> (long) table.chip().width() + table.chip().air().nodes().size())
            .sum();
  }

  private static long stackedAndTree(Stacking stacking) {
    return CELL * stacking.paddedCells()
        + (TREE_PER_LEAF << stacking.parameters().logCodewordHeight());
  }

  private static long codeword(Stacking stacking) {
    return (CELL * stacking.paddedCells()) << stacking.parameters().logBlowup();
  }

  private static long eqTables(ShardShape shape) {
    Parameters parameters = shape.parameters();
    return (2 * EXT) << Math.max(parameters.maxLogRows(), parameters.logStackingHeight());
  }

  /**
   * Every layer but the bottom one, which is computed from the trace. Folding a layer takes less
   * room than the layers above it, which are free by then; the second term covers their rounding.
   */
  private static long lookupCircuit(ShardShape shape) {
    long fractions = 0;
    for (ShardShape.Table table : shape.tables()) {
      long rows = table.height() + 2L * FRACTION_ALIGNMENT * shape.parameters().maxLogRows();
      fractions += rows * table.chip().air().lookups().size();
    }
    return FRACTION * fractions;
  }

  /** The columns after one fold and after two. */
  private static long zerocheck(ShardShape shape) {
    long values = 0;
    for (ShardShape.Table table : shape.tables()) {
      values += (table.height() / 2 + table.height() / 4 + 8L) * table.chip().width();
    }
    return EXT * values;
  }

  /** Both vectors by group, and both after one fold. */
  private static long jagged(ShardShape shape) {
    List<Stacking.Block> blocks = new ArrayList<>(shape.preprocessed().blocks());
    blocks.addAll(shape.main().blocks());
    long cells = shape.preprocessed().paddedCells() + shape.main().paddedCells();
    return 3 * EXT * (cells >> JaggedColumns.logLanes(shape.parameters(), blocks));
  }

  /** The batched vector, its codeword and that codeword's tree, with all their halvings. */
  private static long basefold(ShardShape shape) {
    Parameters parameters = shape.parameters();
    long firstRound =
        (EXT << parameters.logStackingHeight())
            + ((EXT + TREE_PER_LEAF / 2) << parameters.logCodewordHeight());
    return 2 * firstRound;
  }
}
