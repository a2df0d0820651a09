package org.shardspark.internal.sp1.machine;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/**
 * The layout of one commitment: the columns of its tables end to end, then zeros up to a whole
 * number of stacked columns.
 */
public record Stacking(Parameters parameters, List<Block> tables) {
  /** Columns of equal height that lie end to end. */
  public record Block(int rows, int columns) {
    public long cells() {
      return (long) rows * columns;
    }
  }

  public static Stacking of(Parameters parameters, PackedTrace trace) {
    return of(parameters, trace.tables());
  }

  public static Stacking of(Parameters parameters, List<PackedTable> tables) {
    return new Stacking(
        parameters,
        tables.stream().map(table -> new Block(table.height(), table.width())).toList());
  }

  public long cells() {
    return tables.stream().mapToLong(Block::cells).sum();
  }

  public long paddedCells() {
    return Bits.roundUp(cells(), 1L << parameters.logStackingHeight());
  }

  public int stackedColumns() {
    return (int) (paddedCells() >> parameters.logStackingHeight());
  }

  /** The tables, then two fillers that cover the zeros: full columns, and one with the rest. */
  public List<Block> blocks() {
    int zeros = (int) (paddedCells() - cells());
    int fullColumns = Math.max(1, Bits.shiftCeiling(zeros, parameters.maxLogRows())) - 1;
    List<Block> blocks = new ArrayList<>(tables);
    blocks.add(new Block(1 << parameters.maxLogRows(), fullColumns));
    blocks.add(new Block(zeros - (fullColumns << parameters.maxLogRows()), 1));
    return blocks;
  }
}
