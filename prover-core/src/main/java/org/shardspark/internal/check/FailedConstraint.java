package org.shardspark.internal.check;

import java.io.Serializable;
import java.util.List;

/**
 * A constraint that is not zero on one row.
 *
 * @param constraint its index in the chip
 * @param name empty if it has none
 * @param expression with {@code ...} for the deepest parts of a long one
 * @param value between −p/2 and p/2
 * @param reads the first {@link #SHOWN_READS} cells, selectors and public values that it reads
 * @param readCount how many it reads
 */
public record FailedConstraint(
    int shard,
    String chip,
    int row,
    int constraint,
    String name,
    String expression,
    int value,
    List<Read> reads,
    int readCount)
    implements Serializable {
  public static final int SHOWN_READS = 64;

  /** A name as the expression has it, and a canonical value. */
  public record Read(String name, int value) implements Serializable {}
}
