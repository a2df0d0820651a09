package org.shardspark.internal.openvm.prover;

import static org.shardspark.internal.prover.Sizes.CELL;
import static org.shardspark.internal.prover.Sizes.EXT;
import static org.shardspark.internal.prover.Sizes.FRACTION;
import static org.shardspark.internal.prover.Sizes.SMALL_BUFFERS;
import static org.shardspark.internal.prover.Sizes.TREE_PER_LEAF;

import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.zerocheck.LoweredChip;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.openvm.machine.Component;
import org.shardspark.internal.openvm.machine.Machine;
import org.shardspark.internal.openvm.machine.Parameters;
import org.shardspark.internal.openvm.machine.SegmentShape;
import org.shardspark.internal.openvm.machine.Stack;
import org.shardspark.internal.openvm.machine.VerifyingKey;

/** Bounds on the device memory of a proof, from the sizes of each stage's buffers. */
public final class MemoryEstimate {
  /** Code, weights and lane sums, for each column and each node of a chip's DAG. */
  private static final long PER_COLUMN = 4096;

  private static final long PER_NODE = 256;

  private MemoryEstimate() {}

  /** What a {@link Prover} holds for as long as it is open. */
  public static long ofKey(Machine machine, VerifyingKey key) {
    Parameters parameters = machine.parameters();
    long bytes = SMALL_BUFFERS + (CELL << parameters.logStackingHeight());
    for (Component component : machine.components()) {
      VerifyingKey.Fixed fixed = key.fixed().get(component.chip().name());
      if (fixed != null) {
        for (int width : component.fixedWidths()) {
          bytes += ofFixedPart(parameters, width, fixed.logHeight());
        }
      }
    }
    return bytes;
  }

  /** What it takes to commit to one fixed part alone. */
  static long ofCommitting(Parameters parameters, int width, int logHeight) {
    return SMALL_BUFFERS + ofFixedPart(parameters, width, logHeight);
  }

  /** The packed columns, and then the message, are as large as the stacked ones. */
  private static long ofFixedPart(Parameters parameters, int width, int logHeight) {
    int logRows = Math.max(logHeight, parameters.logSkip());
    Stack stack = new Stack(parameters, List.of(new Stack.Part(0, 0, width, logRows)));
    return 2 * stacked(stack) + codeword(stack) + tree(parameters);
  }

  /** What one proof needs beside its key. */
  public static Footprint ofSegment(SegmentShape shape) {
    return ofSegment(shape, chip -> new LoweredChip(chip, 0));
  }

  static Footprint ofSegment(SegmentShape shape, Function<Chip, LoweredChip> lowering) {
    Parameters parameters = shape.parameters();
    Stack main = shape.commitments().get(0);
    long resident = SMALL_BUFFERS + descriptors(shape) + stacked(main) + tree(parameters);
    long derivedCells =
        sum(shape, t -> (long) lowering.apply(t.chip()).derivedColumns() << shape.logRows(t));
    long loweredCells =
        sum(shape, t -> (long) lowering.apply(t.chip()).both().width() << shape.logRows(t));
    long later =
        LongStream.of(zerocheck(shape, loweredCells), reduction(shape), whir(shape))
            .max()
            .orElseThrow();
    long scratch = Math.max(later, CELL * derivedCells + lookupCircuit(shape, /* lean= */ false));
    long leanScratch =
        Math.max(later, CELL * derivedCells + lookupCircuit(shape, /* lean= */ true));
    // A lean proof encodes a coset at a time, and copies the leaves that it opens.
    return new Footprint(
        resident + codeword(main) + Math.max(stacked(main), scratch),
        resident + Math.max(leanScratch, stacked(main) + whir(shape) + 2 * openings(shape)));
  }

  private static long descriptors(SegmentShape shape) {
    return sum(
        shape, t -> PER_COLUMN * t.chip().width() + PER_NODE * t.chip().air().nodes().size());
  }

  /**
   * Every layer but the bottom one, and the next if the proof is lean. Folding a layer takes less
   * room than the layers above it, which are free by then.
   */
  private static long lookupCircuit(SegmentShape shape, boolean lean) {
    int logSubtree = GkrProver.logSubtreeLeaves(shape);
    long stored = Bits.roundUp(shape.fractions(), 1L << logSubtree) / (lean ? 2 : 1);
    return FRACTION * stored + (EXT << logSubtree);
  }

  /** The lowered columns on one coset, or else after the lane is bound and after one more fold. */
  private static long zerocheck(SegmentShape shape, long cells) {
    return Math.max(CELL * cells, (3 * EXT * cells / 2) >> shape.parameters().logSkip())
        + ((2 * EXT) << shape.logBlocks());
  }

  /** Cells and weights by block, both after one fold, and the eq table. */
  private static long reduction(SegmentShape shape) {
    long cells = shape.commitments().stream().mapToLong(Stack::paddedCells).sum();
    return ((3 * EXT * cells) >> shape.parameters().logSkip())
        + (EXT << shape.parameters().logStackedBlocks());
  }

  /** The batched vector and its message, two codewords with their trees, and the openings. */
  private static long whir(SegmentShape shape) {
    Parameters parameters = shape.parameters();
    return ((3 * EXT) << parameters.logStackingHeight())
        + (EXT << parameters.logCodewordHeight(0))
        + tree(parameters)
        + openings(shape);
  }

  private static long openings(SegmentShape shape) {
    Parameters parameters = shape.parameters();
    long width = shape.commitments().stream().mapToLong(Stack::width).sum() + Ext.DEGREE;
    long queries = parameters.queries().stream().mapToLong(Integer::longValue).sum();
    return CELL * queries * ((width << parameters.logFolding()) + Digest.LENGTH * Integer.SIZE);
  }

  private static long sum(SegmentShape shape, ToLongFunction<SegmentShape.Table> bytes) {
    return shape.tables().stream().mapToLong(bytes).sum();
  }

  private static long stacked(Stack stack) {
    return CELL * stack.paddedCells();
  }

  private static long codeword(Stack stack) {
    return stacked(stack) << stack.parameters().logBlowup();
  }

  private static long tree(Parameters parameters) {
    return TREE_PER_LEAF << (parameters.logCodewordHeight(0) - parameters.logFolding());
  }
}
