package org.shardspark.internal.backend;

import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Ext;

/**
 * What one lookup adds on each row of its table: a numerator and a denominator, both affine in the
 * row. Columns are numbered as in {@link Chip}.
 *
 * @param table its index in {@link Tables}
 */
@SuppressWarnings("ArrayRecordComponent")
public record LookupFraction(
    int table,
    Affine numerator,
    Ext denominatorConstant,
    int[] denominatorColumns,
    Ext[] denominatorWeights) {}
