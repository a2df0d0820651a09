package org.shardspark.internal.prover;

import java.time.Duration;
import java.util.Map;

/** A proof that is not yet verified, and the time that each stage took. */
public record ProvedShard<P>(P proof, Map<Stage, Duration> times) {}
