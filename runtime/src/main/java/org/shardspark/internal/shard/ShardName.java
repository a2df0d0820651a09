package org.shardspark.internal.shard;

import java.io.Serializable;

/**
 * A shard's number, or, while its program still runs, its place among the shards of its kind.
 *
 * @param kind is empty if {@code index} is the number
 */
public record ShardName(String kind, int index) implements Serializable {
  public static ShardName numbered(int number) {
    return new ShardName("", number);
  }

  @Override
  public String toString() {
    return kind.isEmpty() ? Integer.toString(index) : kind + "-" + index;
  }
}
