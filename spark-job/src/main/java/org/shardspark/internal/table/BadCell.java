package org.shardspark.internal.table;

/** What is wrong with a cell, and the remedy. Whoever knows its row and column adds them. */
public final class BadCell extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadCell(String problem) {
    super(problem);
  }
}
