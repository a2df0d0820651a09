package org.shardspark.internal.backend;

import org.shardspark.internal.field.Ext;

/** A chip's summand in the zerocheck: Σ constraints[j]·c_j(row) + Σ columns[k]·row[k]. */
@SuppressWarnings("ArrayRecordComponent")
public record ConstraintWeights(Ext[] constraints, Ext[] columns) {}
