package org.shardspark.internal.check;

/**
 * How a proof system reads its lookups.
 *
 * @param signedSends whether a send with a negative multiplicity is the way to receive
 * @param exactLengths whether a tuple differs from itself with zeros at its end
 */
public record Buses(boolean signedSends, boolean exactLengths) {}
