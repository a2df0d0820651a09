package org.shardspark.internal.openvm.machine;

/**
 * What OpenVM's figure of security assumes of a segment's lookups. Proofs do not depend on it.
 *
 * @param logMaxTuple of the elements of a tuple, with its bus
 */
public record LookupBounds(int maxLookups, int logMaxTuple) {}
