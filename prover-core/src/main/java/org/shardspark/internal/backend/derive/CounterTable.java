package org.shardspark.internal.backend.derive;

import java.util.List;
import org.shardspark.internal.backend.device.Span;

/**
 * Cells of the stacked matrix that are multiplicities.
 *
 * @param parts are counted from the first of the cells, and cut off at the last
 */
public record CounterTable(Span cells, List<Span> parts) {
  public CounterTable {
    parts = parts.stream().map(part -> part.within(0, cells.length())).toList();
  }
}
