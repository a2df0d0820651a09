package org.shardspark.internal.air;

/**
 * A table's columns and rules. Where one number names a column of either kind, the main columns
 * come first. Chips are compared by identity, so they are cheap keys for compiled code.
 */
public final class Chip {
  private final String name;
  private final int preprocessedWidth;
  private final int mainWidth;
  private final Air air;

  public Chip(String name, int preprocessedWidth, int mainWidth, Air air) {
    this.name = name;
    this.preprocessedWidth = preprocessedWidth;
    this.mainWidth = mainWidth;
    this.air = air;
  }

  public String name() {
    return name;
  }

  public int preprocessedWidth() {
    return preprocessedWidth;
  }

  public int mainWidth() {
    return mainWidth;
  }

  public int width() {
    return mainWidth + preprocessedWidth;
  }

  /** The column that a leaf reads, in its row or in the next. */
  public int columnOf(Node leaf) {
    return leaf.op() == Op.MAIN || leaf.op() == Op.MAIN_NEXT ? leaf.a() : mainWidth + leaf.a();
  }

  public Air air() {
    return air;
  }

  @Override
  public String toString() {
    return name;
  }
}
