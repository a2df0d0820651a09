package org.shardspark.internal.prover;

import java.time.Duration;
import java.util.Map;
import org.shardspark.internal.proof.ShardProof;

/** A proof that is not yet verified, and the time that each stage took. */
public record ProvedShard(ShardProof proof, Map<Stage, Duration> times) {}
