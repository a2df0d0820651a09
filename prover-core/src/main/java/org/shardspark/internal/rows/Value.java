package org.shardspark.internal.rows;

/** Something that a row program computes for each row. */
public abstract sealed class Value permits Int, Element {
  final Terms terms;
  final int term;

  Value(Terms terms, int term) {
    this.terms = terms;
    this.term = term;
  }

  /** What a column holds of it. An integer counts as unsigned. */
  public abstract Element element();

  int termIn(Terms user) {
    if (!user.equals(terms)) {
      throw new IllegalArgumentException("A value is used outside the row that made it.");
    }
    return term;
  }
}
