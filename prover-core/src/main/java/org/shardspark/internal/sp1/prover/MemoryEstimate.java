package org.shardspark.internal.sp1.prover;

import static org.shardspark.internal.prover.Sizes.CELL;
import static org.shardspark.internal.prover.Sizes.EXT;
import static org.shardspark.internal.prover.Sizes.FRACTION;
import static org.shardspark.internal.prover.Sizes.SMALL_BUFFERS;
import static org.shardspark.internal.prover.Sizes.TREE_PER_LEAF;

import java.util.stream.LongStream;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.ShardShape;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sp1.protocol.JaggedLayout;
import org.shardspark.internal.split.Stripes;

/** Bounds on the device memory of a proof, from the sizes of each stage's buffers. */
public final class MemoryEstimate {
  /** Code, weights and sums, for each column and each node of a chip's DAG. */
  private static final long PER_COLUMN_OR_NODE = 256;

  /** A back end may round each lookup's part of a layer up to this many fractions. */
  private static final int FRACTION_ALIGNMENT = 8;

  private MemoryEstimate() {}

  static Footprint ofKey(Stacking stacking, long packedBytes) {
    return Footprint.of(
        SMALL_BUFFERS + packedBytes + stacked(stacking) + tree(stacking) + codeword(stacking));
  }

  /** What a {@link Prover} holds for as long as it is open. */
  public static long ofKey(ShardShape shape) {
    return ofKey(shape.preprocessed(), CELL * shape.preprocessed().cells()).bytes();
  }

  /** What one proof needs beside its key. */
  public static Footprint ofShard(ShardShape shape) {
    return ofPart(shape, 1);
  }

  /** The same for one of the members that split it. Each has the whole stacked matrix. */
  public static Footprint ofPart(ShardShape shape, int members) {
    return ofPart(shape, members, 0);
  }

  /** For a witness that stages so much, which seldom exceeds the stacked matrix. */
  static Footprint ofPart(ShardShape shape, int members, long stagingBytes) {
    long stacked = stacked(shape.main());
    long resident = SMALL_BUFFERS + descriptors(shape) + stacked + tree(shape.main()) / members;
    long codeword = codeword(shape.main()) / members;
    long scratch =
        eqTables(shape)
            + LongStream.of(
                    lookupCircuit(shape, members),
                    zerocheck(shape, members),
                    jagged(shape, members),
                    basefold(shape, members))
                .max()
                .orElseThrow();
    // What the witness stages is gone before the rest comes.
    long staged = Math.max(stacked, stagingBytes);
    return new Footprint(
        resident + Math.max(staged, codeword + scratch),
        resident + Math.max(staged, Math.max(codeword, scratch)));
  }

  private static long descriptors(ShardShape shape) {
    return PER_COLUMN_OR_NODE
        * shape.tables().stream()
            .mapToLong(table -> (long) table.chip().width() + table.chip().air().nodes().size())
            .sum();
  }

  private static long stacked(Stacking stacking) {
    return CELL * stacking.paddedCells();
  }

  private static long tree(Stacking stacking) {
    return TREE_PER_LEAF << stacking.parameters().logCodewordHeight();
  }

  private static long codeword(Stacking stacking) {
    return stacked(stacking) << stacking.parameters().logBlowup();
  }

  private static long eqTables(ShardShape shape) {
    Parameters parameters = shape.parameters();
    return (2 * EXT) << Math.max(parameters.maxLogRows(), parameters.logStackingHeight());
  }

  /**
   * Every layer but the bottom one, which is computed from the trace. Folding a layer takes less
   * room than the layers above it, which are free by then; the second term covers their rounding.
   */
  private static long lookupCircuit(ShardShape shape, int members) {
    long rows = 0;
    long tallest = 0;
    for (ShardShape.Table table : shape.tables()) {
      rows += (long) table.height() * table.chip().air().lookups().size();
      tallest = Math.max(tallest, table.height());
    }
    // A member's part ends with a whole lookup.
    long own = Math.min(rows, rows / members + tallest);
    long rounding = 2L * FRACTION_ALIGNMENT * shape.parameters().maxLogRows() * shape.lookupCount();
    return FRACTION * (own + rounding);
  }

  /** The columns after one fold and after two, and a member's copy of its rows. */
  private static long zerocheck(ShardShape shape, int members) {
    long cells = shape.preprocessed().cells() + shape.main().cells();
    int stripe = 1 << Stripes.logRows(cells, shape.parameters().maxLogRows());
    long bytes = 0;
    for (ShardShape.Table table : shape.tables()) {
      long rows = Math.min(table.height(), table.height() / members + stripe);
      long copied = members > 1 ? rows : 0;
      bytes += (EXT * (rows / 2 + rows / 4 + 8) + CELL * copied) * table.chip().width();
    }
    return bytes;
  }

  /** Both vectors by group, and both after one fold. */
  private static long jagged(ShardShape shape, int members) {
    JaggedLayout layout = new JaggedLayout(shape.preprocessed(), shape.main());
    int columns = shape.preprocessed().stackedColumns() + shape.main().stackedColumns();
    long cells =
        (Bits.roundUp(columns, members) / members) << shape.parameters().logStackingHeight();
    return 3 * EXT * (cells >> DeviceLayout.logLanes(layout));
  }

  /** The batched vector, its codeword and that codeword's tree, with all their halvings. */
  private static long basefold(ShardShape shape, int members) {
    Parameters parameters = shape.parameters();
    long firstRound =
        (EXT << parameters.logStackingHeight())
            + ((EXT + TREE_PER_LEAF / 2) << parameters.logCodewordHeight()) / members;
    return 2 * firstRound;
  }
}
