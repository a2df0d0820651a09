package org.shardspark.internal.rows;

/** A record has so many 64-bit {@code words}, and fills so many consecutive {@code rows}. */
public record RecordShape(int words, int rows) {
  public RecordShape {
    if (words < 1 || rows < 1) {
      throw new IllegalArgumentException("A record has at least one word and one row.");
    }
  }
}
