package org.shardspark.internal.chain;

import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.InvalidException;

/**
 * Checks that shards make up one whole run, from their public values alone and in constant memory.
 * It verifies no proof. A broken rule is an {@link InvalidException}.
 */
public final class ChainVerifier {
  /** Past this, SP1's argument that multiplicities cannot wrap around the field fails. */
  private static final int MAX_SHARDS = (1 << 24) - 1;

  private final Optional<Chain> rules;
  private int shards;

  public ChainVerifier(Optional<Chain> rules) {
    this.rules = rules;
  }

  /** Takes the public values of the next shard, as its header or its verified proof has them. */
  public void add(List<Integer> publicValues) {
    if (shards == MAX_SHARDS) {
      throw new InvalidException("A run may have at most " + MAX_SHARDS + " shards.");
    }
    rules.ifPresent(chain -> chain.add(shards, publicValues));
    shards++;
  }

  /** Checks that the run is complete. */
  public void finish() {
    if (shards == 0) {
      throw new InvalidException("The run has no shards.");
    }
    rules.ifPresent(chain -> chain.finish(shards - 1));
  }
}
