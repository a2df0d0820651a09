package org.shardspark.internal.check;

import java.io.Serializable;
import java.util.List;

/**
 * A tuple that a shard does not receive as often as it sends it. A send with a negative
 * multiplicity counts as a receive, and the other way round.
 *
 * @param busName that of the first lookup to use the tuple, or empty
 * @param values canonical
 * @param surplus its sends less its receives, between −p/2 and p/2
 */
public record UnbalancedTuple(
    int shard,
    int bus,
    String busName,
    List<Integer> values,
    int surplus,
    Side senders,
    Side receivers)
    implements Serializable {
  public static final int SHOWN_USES = 5;

  /** How many uses there are, and the first {@link #SHOWN_USES} of them. */
  public record Side(long count, List<Use> first) implements Serializable {}

  /**
   * One lookup on one row.
   *
   * @param lookup its index in the chip
   * @param name that of the lookup, or empty
   * @param multiplicity above zero
   * @param expression the lookup's tuple
   */
  public record Use(
      String chip, int row, int lookup, String name, int multiplicity, String expression)
      implements Serializable {}
}
