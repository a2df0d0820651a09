package org.shardspark.internal.openvm.proof;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.sumcheck.Univariate;

/**
 * The stacked reduction, from the values of all columns to those of the stacked columns.
 *
 * @param rounds each later round's polynomial at 1 and 2
 * @param openings by commitment, the value of each stacked column
 */
public record ReductionProof(
    Univariate skipRound, List<List<Ext>> rounds, List<List<Ext>> openings) {}
