package org.shardspark.internal.openvm.proof;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.sumcheck.Univariate;

/**
 * One sumcheck for the constraints and for the leaves of LogUp-GKR.
 *
 * @param numerators each table's share of the leaves' numerators
 * @param rounds each later round's polynomial at 1, 2, …, maxDegree + 1
 * @param openings by table and part: each column's value, followed by that of its next row if the
 *     chip reads next rows
 */
public record ZerocheckProof(
    List<Ext> numerators,
    List<Ext> denominators,
    Univariate skipRound,
    List<List<Ext>> rounds,
    List<List<List<Ext>>> openings) {}
