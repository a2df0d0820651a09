package org.shardspark.internal.bridge;

import java.util.List;
import java.util.Map;

/**
 * How a program's run has ended.
 *
 * @param calls how often it made each system call
 * @param kinds how many shards it has of each kind, in the verifier's order
 * @param cells of all its shards' traces
 */
public record Halt(long cycles, Map<String, Long> calls, List<Kind> kinds, long cells) {
  /** Such as the core shards, the memory shards or those of one precompile. */
  public record Kind(String name, int shards) {}

  /** The leaves of the proofs that the guest verifies come after so many shards. */
  public int precompileShards() {
    return number("core", 0);
  }

  public int shards() {
    return kinds.stream().mapToInt(Kind::shards).sum();
  }

  /** The number of a shard in the verifier's order. */
  public int number(String kind, int index) {
    return index
        + kinds.stream().takeWhile(each -> !each.name().equals(kind)).mapToInt(Kind::shards).sum();
  }
}
