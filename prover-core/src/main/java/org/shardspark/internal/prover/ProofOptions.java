package org.shardspark.internal.prover;

import java.util.List;
import org.shardspark.internal.split.Reducer;
import org.shardspark.internal.transcript.Challenger;

/**
 * What may differ between two proofs of one shard.
 *
 * @param witnesses the grinding witnesses in transcript order, to reproduce another prover's proof;
 *     or none, for the least ones
 */
public record ProofOptions(Reducer reducer, List<Integer> witnesses, Challenger.Listener listener) {
  public static final ProofOptions DEFAULT =
      new ProofOptions(Reducer.ALONE, List.of(), (sampled, value) -> {});

  public ProofOptions withReducer(Reducer other) {
    return new ProofOptions(other, witnesses, listener);
  }

  public ProofOptions withWitnesses(List<Integer> others) {
    return new ProofOptions(reducer, others, listener);
  }

  public ProofOptions withListener(Challenger.Listener other) {
    return new ProofOptions(reducer, witnesses, other);
  }
}
