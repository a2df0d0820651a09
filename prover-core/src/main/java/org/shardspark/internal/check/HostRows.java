package org.shardspark.internal.check;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.air.RowValues;
import org.shardspark.internal.trace.HostColumn;

/**
 * Evaluates single rows on the host, with none of the compiler's code.
 *
 * @param columns by the name of their chip, and numbered as in {@link Chip}
 */
record HostRows(Map<String, List<HostColumn>> columns) {
  /** By node, the values on one row of {@code roots} and of all that they depend on. */
  int[] evaluate(Table table, int row, IntStream roots) {
    List<HostColumn> own = columns.getOrDefault(table.chip().name(), List.of());
    RowValues.Cells cells = (column, at) -> own.get(column).get(at);
    return new RowValues(table.chip(), table.height(), cells, table.member().publicValues(), roots)
        .at(row);
  }
}
