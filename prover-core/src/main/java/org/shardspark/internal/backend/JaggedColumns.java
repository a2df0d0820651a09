package org.shardspark.internal.backend;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.machine.Stacking;

/**
 * The dense vector q, which is the cells of both matrices end to end, and its jagged weights:
 * J(starts[c] + row) = weights[c]·eq(rowPoint, row). {@code starts} ends with the length of q.
 *
 * <p>Every start is a multiple of 2^logLanes. So at cell i = 2^logLanes·group + lane, J is eq(the
 * last logLanes coordinates of rowPoint, lane) times a factor G(group).
 */
@SuppressWarnings("ArrayRecordComponent")
public record JaggedColumns(
    Matrix preprocessed, Matrix main, int[] starts, Ext[] weights, Point rowPoint, int logLanes) {
  public static final int MAX_LOG_LANES = 5;

  /** The most lanes that the heights allow. SP1 pads its tables to multiples of 16 or 32. */
  public static int logLanes(Parameters parameters, List<Stacking.Block> blocks) {
    int heights =
        1 << MAX_LOG_LANES | 1 << parameters.maxLogRows() | 1 << parameters.logStackingHeight();
    for (Stacking.Block block : blocks) {
      heights |= block.rows();
    }
    return Integer.numberOfTrailingZeros(heights);
  }

  /** The cells of q in a share of the stacked columns. */
  public Span cellsOf(Share share) {
    int columns = preprocessed.width() + main.width();
    int first = share.start(columns);
    return new Span(first << main.logHeight(), (share.end(columns) - first) << main.logHeight());
  }

  /** The same cells, as those of each matrix. */
  public List<Part> partsOf(Share share) {
    int boundary = preprocessed.width() << preprocessed.logHeight();
    Span cells = cellsOf(share);
    return List.of(
        new Part(preprocessed, cells.within(0, boundary)),
        new Part(main, cells.within(boundary, main.width() << main.logHeight())));
  }

  /** Some cells of one matrix. */
  public record Part(Matrix matrix, Span cells) {}
}
