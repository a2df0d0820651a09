package org.shardspark.internal.air;

/** A shard has {@code count} public values, zero from {@code used} on, that satisfy {@code air}. */
public record PublicValueRules(int count, int used, int longestTuple, Air air) {}
