package org.shardspark.internal.prover;

import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** A proof that is not yet verified, and the time that each stage took. */
public record ProvedShard<P>(P proof, Map<Stage, Duration> times) {
  public <Q> ProvedShard<Q> map(Function<P, Q> view) {
    return new ProvedShard<>(view.apply(proof), times);
  }
}
