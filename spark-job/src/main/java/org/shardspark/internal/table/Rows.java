package org.shardspark.internal.table;

import java.util.Optional;

/** A cursor over some rows of a table, which starts before the first. */
public interface Rows extends AutoCloseable {
  boolean next();

  /**
   * Of the columns that were asked for, each of which is read on every row. Throws {@link BadCell}
   * unless it is a whole number.
   */
  long cell(int column);

  /** Where a user finds the row, if it has a place. */
  Optional<String> place();

  @Override
  default void close() {}
}
