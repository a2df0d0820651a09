package org.shardspark.internal.backend.rows;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.trace.HostColumn;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** A witness's column where it is stacked on a device, from which it is read a page at a time. */
public final class StackedColumn implements HostColumn {
  private static final int LOG_PAGE_CELLS = 12;

  @SuppressWarnings("ArrayRecordComponent")
  private record Page(long number, int[] cells) {
    static final Page NONE = new Page(-1, new int[0]);
  }

  /** Short columns are neighbours, so the page that one has read often serves the next. */
  private static final class Pages {
    private final RowOperations rows;
    private final Matrix stacked;
    private Page last = Page.NONE;

    Pages(RowOperations rows, Matrix stacked) {
      this.rows = rows;
      this.stacked = stacked;
    }

    synchronized Page get(long number) {
      if (last.number() != number) {
        long first = number << LOG_PAGE_CELLS;
        long left = ((long) stacked.width() << stacked.logHeight()) - first;
        Span cells = new Span(Math.toIntExact(first), (int) Math.min(1 << LOG_PAGE_CELLS, left));
        try (Matrix copy = rows.concatenate(stacked, List.of(cells))) {
          last = new Page(number, rows.download(copy));
        }
      }
      return last;
    }
  }

  private final Pages pages;
  private final long start;
  private final int height;
  private final int logStride;
  private Page page = Page.NONE;

  private StackedColumn(Pages pages, long start, int height, int logStride) {
    this.pages = pages;
    this.start = start;
    this.height = height;
    this.logStride = logStride;
  }

  /**
   * For each table its columns: the witness's own if the host has them, and otherwise those of
   * {@code stacked}, which the witness made with {@code logLanes} and which must stay open.
   */
  public static List<List<HostColumn>> readable(
      Witness witness, RowOperations rows, Matrix stacked, int logLanes) {
    return witness
        .hostColumns()
        .orElseGet(() -> of(witness.tables(), new Pages(rows, stacked), logLanes));
  }

  @Override
  public int height() {
    return height;
  }

  @Override
  public int get(int row) {
    long cell = start + ((long) row << logStride);
    if (page.number() != cell >> LOG_PAGE_CELLS) {
      page = pages.get(cell >> LOG_PAGE_CELLS);
    }
    return page.cells()[(int) (cell - (page.number() << LOG_PAGE_CELLS))];
  }

  private static List<List<HostColumn>> of(
      List<? extends TableShape> tables, Pages pages, int logLanes) {
    List<List<HostColumn>> all = new ArrayList<>();
    long start = 0;
    for (TableShape table : tables) {
      int logStride = table.logStride(logLanes);
      List<HostColumn> columns = new ArrayList<>();
      for (int column = 0; column < table.width(); column++) {
        columns.add(new StackedColumn(pages, start, table.height(), logStride));
        start += (long) table.height() << logStride;
      }
      all.add(columns);
    }
    return all;
  }
}
