package org.shardspark.internal.chain;

import java.util.List;
import org.shardspark.internal.failure.InvalidException;

/** A machine's rules across the shards of one run. A broken rule is an {@link InvalidException}. */
public interface Chain {
  /** Takes the public values of each shard in turn. */
  void add(int shard, List<Integer> publicValues);

  /** Checks that the run is complete. */
  void finish(int lastShard);

  static InvalidException misfit(int shard, String cause) {
    return new InvalidException("Shard " + shard + " does not fit the run: " + cause + ".");
  }

  static void requireAtEnd(boolean condition, int lastShard, String cause) {
    if (!condition) {
      throw new InvalidException("The run ends at shard " + lastShard + ", but " + cause + ".");
    }
  }
}
