package org.shardspark.internal.air;

import java.util.List;
import java.util.Optional;

/**
 * What makes one run of the shards of an own AIR. Public values go by their places in a shard.
 *
 * @param shard holds a shard's number. Values alone would let a shard that changes none be left out
 * @param shards holds the number of shards
 */
public record Links(int shard, int shards, List<Pair> pairs) {
  /** The names of those two, which follow the user's public values. */
  public static final List<String> NUMBERING = List.of("(shard)", "(shards)");

  /**
   * A shard's {@code end} is the next one's {@code start}.
   *
   * @param first the first shard's start, canonical
   * @param last the last shard's end, canonical
   */
  public record Pair(int start, int end, Optional<Integer> first, Optional<Integer> last) {}
}
