package org.shardspark.internal.backend.derive;

import org.shardspark.internal.air.Affine;

/**
 * A lookup that is counted. Where {@code guard} is zero, the multiplicity goes to counter {@code
 * offset} of that part of a {@link CounterTable}, or nowhere if the table has no such counter.
 *
 * @param table its index among those that are counted together
 */
public record Tally(int table, Affine multiplicity, Affine guard, Affine part, Affine offset) {}
