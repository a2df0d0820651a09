package org.shardspark.internal.backend.derive;

import java.util.List;

/**
 * A table and some of its lookups, whose forms read only its main columns. Row r of column c is
 * cell {@code start + c·height + r} of the stacked matrix.
 */
public record Sender<L>(long start, int height, List<L> lookups) {
  public long cell(int row, int column) {
    return start + (long) column * height + row;
  }
}
