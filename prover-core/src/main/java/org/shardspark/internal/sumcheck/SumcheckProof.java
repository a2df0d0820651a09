package org.shardspark.internal.sumcheck;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Point;

/**
 * One polynomial a round; the last variable is bound first, so {@code point} ends with the first
 * challenge.
 */
public record SumcheckProof(List<Univariate> rounds, Ext claimedSum, Point point, Ext finalValue) {}
