package org.shardspark.internal.sp1.proof;

import java.util.List;
import org.shardspark.internal.sumcheck.SumcheckProof;

/** The sumcheck over all chips' constraints, and the columns at its point. */
public record ZerocheckProof(SumcheckProof sumcheck, List<ChipValues> values) {}
