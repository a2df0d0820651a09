package org.shardspark.internal.sp1.prover;

import static org.shardspark.internal.prover.Sizes.CELL;
import static org.shardspark.internal.prover.Sizes.EXT;
import static org.shardspark.internal.prover.Sizes.FRACTION;
import static org.shardspark.internal.prover.Sizes.SMALL_BUFFERS;
import static org.shardspark.internal.prover.Sizes.TREE_PER_LEAF;

import java.util.stream.LongStream;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.merkle.MerkleOperations;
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

  /** For a few buffers. */
  private static final long ALIGNMENTS = 1 << 16;

  private MemoryEstimate() {}

  /** A lean key has its columns, and the top of their tree. */
  static Footprint ofKey(Stacking stacking, long packedBytes) {
    return new Footprint(
        SMALL_BUFFERS + packedBytes + stacked(stacking) + tree(stacking) + codeword(stacking),
        ALIGNMENTS + stacked(stacking) + top(tree(stacking)));
  }

  static Footprint ofMakingALeanKey(Stacking stacking, long packedBytes) {
    long hashing = stacked(stacking) + tree(stacking) + top(tree(stacking));
    return Footprint.onlyLean(SMALL_BUFFERS + stacked(stacking) + Math.max(packedBytes, hashing));
  }

  /** What a {@link Prover} holds for as long as it is open. */
  public static Footprint ofKey(ShardShape shape) {
    return ofKey(shape.preprocessed(), CELL * shape.preprocessed().cells());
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
    long resident = SMALL_BUFFERS + descriptors(shape) + stacked;
    long tree = tree(shape.main()) / members;
    long codeword = codeword(shape.main()) / members;
    long keys = opening(shape.preprocessed(), stacked(shape.preprocessed()));
    // A member encodes its share at once.
    long part = members == 1 ? stacked : codeword;
    long scratch = Math.max(keys, scratch(shape, members, /* lean= */ false));
    long leanScratch =
        LongStream.of(
                part + tree,
                opening(shape.main(), part),
                keys,
                scratch(shape, members, /* lean= */ true))
            .max()
            .orElseThrow();
    // What the witness stages is gone before the rest comes.
    long staged = Math.max(stacked, stagingBytes);
    return new Footprint(
        resident + tree + Math.max(staged, codeword + scratch),
        resident + top(tree) + Math.max(staged, leanScratch));
  }

  /** Each stage but the last has an eq table with an entry for each row. */
  private static long scratch(ShardShape shape, int members, boolean lean) {
    int tallest = shape.tables().stream().mapToInt(ShardShape.Table::height).max().orElse(0);
    long eq = EXT << Bits.logCeiling(tallest);
    return LongStream.of(
            eq + lookupCircuit(shape, members, lean),
            eq + zerocheck(shape, members, lean),
            eq + jagged(shape, members),
            basefold(shape, members, lean))
        .max()
        .orElseThrow();
  }

  /** A part of a codeword that is encoded again, and the rows around each query with their tree. */
  private static long opening(Stacking stacking, long part) {
    long rows =
        1L
            << (Bits.logCeiling(stacking.parameters().queries())
                + MerkleOperations.LEAN_DROPPED_LEVELS);
    return part + rows * (2 * CELL * stacking.stackedColumns() + TREE_PER_LEAF);
  }

  private static long top(long tree) {
    return tree >> MerkleOperations.LEAN_DROPPED_LEVELS;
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

  /**
   * Every layer but the bottom one, which is computed from the trace, as the next is if the proof
   * is lean. Folding a layer takes less room than the layers above it, which are free by then; the
   * second term covers their rounding.
   */
  private static long lookupCircuit(ShardShape shape, int members, boolean lean) {
    long rows = 0;
    long tallest = 0;
    for (ShardShape.Table table : shape.tables()) {
      rows += (long) table.height() * table.chip().air().lookups().size();
      tallest = Math.max(tallest, table.height());
    }
    // A member's part ends with a whole lookup.
    long own = Math.min(rows, rows / members + tallest);
    long rounding = 2L * FRACTION_ALIGNMENT * shape.parameters().maxLogRows() * shape.lookupCount();
    return FRACTION * ((lean ? own / 2 : own) + rounding);
  }

  /**
   * The columns after two folds and after one, or three if lean, and a member's copy of its rows.
   */
  private static long zerocheck(ShardShape shape, int members, boolean lean) {
    long cells = shape.preprocessed().cells() + shape.main().cells();
    int stripe = 1 << Stripes.logRows(cells, shape.parameters().maxLogRows());
    long bytes = 0;
    for (ShardShape.Table table : shape.tables()) {
      long rows = Math.min(table.height(), table.height() / members + stripe);
      long copied = members > 1 ? rows : 0;
      bytes +=
          (EXT * (rows / (lean ? 8 : 2) + rows / 4 + 8) + CELL * copied) * table.chip().width();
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

  /**
   * The batched vector, its eq table, its codeword and that codeword's tree, with all their
   * halvings. A lean proof has one whole tree at a time.
   */
  private static long basefold(ShardShape shape, int members, boolean lean) {
    Parameters parameters = shape.parameters();
    long tree = ((TREE_PER_LEAF / 2) << parameters.logCodewordHeight()) / members;
    long codeword = (EXT << parameters.logCodewordHeight()) / members;
    return 2 * ((EXT << parameters.logStackingHeight()) + codeword)
        + (lean ? tree + 2 * top(tree) : 2 * tree);
  }
}
