package org.shardspark.internal.trace;

/** The size of one chip's table in a {@link Witness}. */
public interface TableShape {
  String chip();

  int height();

  int width();

  default long cells() {
    return (long) height() * width();
  }
}
