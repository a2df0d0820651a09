package org.shardspark.internal.check;

import java.util.List;
import org.shardspark.internal.air.Chip;

/**
 * A chip of a shard, with the public values that it reads. One that has no columns has one row.
 *
 * @param publicValueNames empty, or one for each
 */
public record Member(Chip chip, List<Integer> publicValues, List<String> publicValueNames) {}
