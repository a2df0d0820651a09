package org.shardspark.internal.backend;

/** One of {@code count} equal parts of some items. */
public record Share(int index, int count) {
  public static final Share WHOLE = new Share(0, 1);

  /** The first of {@code items} that belongs to this share. */
  public int start(int items) {
    return (int) ((long) items * index / count);
  }

  public int end(int items) {
    return (int) ((long) items * (index + 1) / count);
  }
}
