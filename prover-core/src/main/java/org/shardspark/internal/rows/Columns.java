package org.shardspark.internal.rows;

import java.util.List;

/** The columns of a {@link Row} whose names start alike, such as those of one gadget. */
public final class Columns {
  private final Row row;
  private final String prefix;

  Columns(Row row, String prefix) {
    this.row = row;
    this.prefix = prefix;
  }

  public Row row() {
    return row;
  }

  /** Those that start with {@code name.}. */
  public Columns in(String name) {
    return new Columns(row, prefix + name + ".");
  }

  /** Those that start with {@code name[index].}. */
  public Columns in(String name, int index) {
    return in(entry(name, index));
  }

  public Columns set(String name, Value value) {
    row.store(prefix + name, value);
    return this;
  }

  public Columns set(String name, long constant) {
    return set(name, row.constant(constant).signedElement());
  }

  /** Sets {@code name[0]}, {@code name[1]} and so on. */
  public Columns set(String name, List<? extends Value> values) {
    for (int i = 0; i < values.size(); i++) {
      set(entry(name, i), values.get(i));
    }
    return this;
  }

  /** Names the next column of a chip that has no names, to be set later or to stay 0. */
  public Columns declare(String name) {
    row.column(prefix + name);
    return this;
  }

  public Columns declare(String name, int count) {
    for (int i = 0; i < count; i++) {
      declare(entry(name, i));
    }
    return this;
  }

  private static String entry(String name, int index) {
    return name + "[" + index + "]";
  }
}
