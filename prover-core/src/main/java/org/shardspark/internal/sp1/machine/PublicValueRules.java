package org.shardspark.internal.sp1.machine;

import org.shardspark.internal.air.Air;

/** A shard has {@code count} public values, zero from {@code used} on, that satisfy {@code air}. */
public record PublicValueRules(int count, int used, int longestTuple, Air air) {}
