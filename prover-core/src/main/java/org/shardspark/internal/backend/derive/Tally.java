package org.shardspark.internal.backend.derive;

import org.shardspark.internal.air.Quadratic;

/**
 * A lookup that is counted. Where {@code guard} is zero, the multiplicity goes to counter {@code
 * offset} of that part of a {@link CounterTable}, or nowhere if the table has no such counter.
 *
 * @param table its index among those that are counted together
 */
public record Tally(
    int table, Quadratic multiplicity, Quadratic guard, Quadratic part, Quadratic offset) {}
