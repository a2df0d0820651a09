package org.shardspark.internal.table;

import java.util.List;
import org.shardspark.internal.failure.BadInputException;

/** A table lacks some of the columns that were asked for. */
public final class MissingColumnsException extends BadInputException {
  private static final long serialVersionUID = 1;

  private final List<String> columns;

  MissingColumnsException(String message, List<String> columns) {
    super(message);
    this.columns = columns;
  }

  public List<String> columns() {
    return columns;
  }
}
