package org.shardspark.internal.backend.derive;

import java.util.List;
import org.shardspark.internal.backend.device.Matrix;

/**
 * Fills the tables that follow from other tables' lookups, in the matrix where all of them lie.
 * Every cell of such a table is written, and no other, whatever the senders hold.
 */
public interface Derivations {
  /**
   * The most cells that {@link #count} takes for copies of the counters, beside a matrix of so many
   * cells. It grows with the matrix, so that more threads can share more work.
   */
  static long cellsForCounting(long counters, long stackedCells) {
    return Math.max(2 * counters, stackedCells / 16);
  }

  /**
   * Each counter becomes the sum of the multiplicities of the tallies that name it. A sender may
   * read counters, and finds them as they were.
   */
  void count(Matrix stacked, List<CounterTable> tables, List<Sender<Tally>> senders);

  /**
   * Gives each message whose multiplicity is not zero a row: sender after sender, row after row,
   * and within a row in the order of the lookups. The field is KoalaBear.
   */
  GlobalTable.Total accumulate(Matrix stacked, GlobalTable table, List<Sender<Message>> senders);
}
