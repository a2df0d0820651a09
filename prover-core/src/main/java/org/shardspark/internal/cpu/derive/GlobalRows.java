package org.shardspark.internal.cpu.derive;

import static org.shardspark.internal.backend.derive.GlobalTable.FULL_STATES;
import static org.shardspark.internal.backend.derive.GlobalTable.INDEX;
import static org.shardspark.internal.backend.derive.GlobalTable.IS_REAL;
import static org.shardspark.internal.backend.derive.GlobalTable.LIMBS;
import static org.shardspark.internal.backend.derive.GlobalTable.OFFSET;
import static org.shardspark.internal.backend.derive.GlobalTable.OUTPUT;
import static org.shardspark.internal.backend.derive.GlobalTable.PARTIAL_STATE;
import static org.shardspark.internal.backend.derive.GlobalTable.POINT;
import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.cpu.merkle.KoalaBearBatch;

/** Fills the cells of the Global chip that follow from their own row's message, for one thread. */
final class GlobalRows {
  /** A task has this many rows, so that the search still has full tiles after a few offsets. */
  static final int MAX_ROWS = 32 * Tile.SIZE;

  private static final int LATE_STATES = FULL_STATES + FULL_ROUNDS / 2 * WIDTH;

  /** The permutation's columns, in the order in which their values arise. */
  private static final int[] STEPS =
      Stream.of(
              IntStream.range(FULL_STATES, LATE_STATES),
              IntStream.range(PARTIAL_STATE, OUTPUT),
              IntStream.range(LATE_STATES, PARTIAL_STATE),
              IntStream.range(OUTPUT, OFFSET))
          .flatMapToInt(columns -> columns)
          .toArray();

  private final Cells cells;
  private final GlobalTable table;
  private final int messages;
  private final PointSearch search;
  private final KoalaBearBatch hash = new KoalaBearBatch();

  GlobalRows(Cells cells, GlobalTable table, int messages) {
    this.cells = cells;
    this.table = table;
    this.messages = messages;
    this.search = new PointSearch(cells, table);
  }

  void fill(int task) {
    int first = task * MAX_ROWS;
    int end = Math.min(first + MAX_ROWS, table.height());
    search.find(first, Math.min(end, messages));
    for (int row = first; row < end; row++) {
      if (row < messages) {
        describe(row);
      } else {
        pad(row);
      }
    }
    for (int row = first; row < end; row += Tile.SIZE) {
      permute(row, Math.min(Tile.SIZE, end - row));
    }
  }

  private void describe(int row) {
    int firstWord = cells.get(table.cell(row, 0));
    cells.set(table.cell(row, LIMBS), firstWord & 0xffff);
    cells.set(table.cell(row, LIMBS + 1), (firstWord >> 16) & 0xff);
    cells.set(table.cell(row, IS_REAL), 1);
    cells.set(table.cell(row, INDEX), row);
  }

  private void pad(int row) {
    for (int column = 0; column < GlobalTable.WIDTH; column++) {
      boolean inPoint = column >= POINT && column < FULL_STATES;
      cells.set(table.cell(row, column), inPoint ? table.filler().get(column - POINT) : 0);
    }
  }

  private void permute(int first, int count) {
    PointSearch.loadInputs(hash, cells, table, IntStream.range(first, first + count).toArray());
    PrimitiveIterator.OfInt columns = IntStream.of(STEPS).iterator();
    hash.permute(count, step -> cells.write(table.cell(first, columns.nextInt()), step, 0, count));
  }
}
