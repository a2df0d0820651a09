package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.SharedTable;

/**
 * The chip of a node that evaluates WHIR's final polynomial at every query. For hundreds of rows at
 * a time only nine of its columns change, so a record has those, after the number of its run.
 */
final class FinalQueries {
  /** The other cells of each run, in halves of words. */
  static final SharedTable RUNS = new SharedTable("runs");

  /** The step's number, the coefficient, and the value so far. */
  private static final List<Integer> CHANGING = List.of(5, 28, 29, 30, 31, 40, 41, 42, 43);

  private FinalQueries() {}

  static RowProgram of(Chip chip) {
    RecordShape shape = new RecordShape((1 + CHANGING.size()) / 2, 1);
    return new RowProgram(BABY_BEAR, chip, shape, row -> fill(row, chip.mainWidth()));
  }

  private static void fill(Row row, int width) {
    Int run = row.half(0).times((width - CHANGING.size()) / 2);
    int steady = 0;
    for (int column = 0; column < width; column++) {
      if (CHANGING.contains(column)) {
        row.append(row.half(1 + CHANGING.indexOf(column)));
      } else {
        row.append(
            row.load(RUNS, run.plus(steady / 2)).bits(steady % 2 * Integer.SIZE, Integer.SIZE));
        steady++;
      }
    }
  }
}
