package org.shardspark.internal.sp1.proof;

import java.util.List;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.sp1.machine.Stacking;
import org.shardspark.internal.sumcheck.SumcheckProof;

/**
 * The opening of every column at the zerocheck's point. Lists of two hold the preprocessed
 * commitment's part, then the main one's.
 *
 * @param denseValue the dense vector at the point of {@code sumcheck}
 * @param stackedValues each stacked column at the last coordinates of that point
 */
public record JaggedProof(
    List<List<Stacking.Block>> blocks,
    List<Digest> tensorCommitments,
    int maxLogRows,
    int logArea,
    SumcheckProof sumcheck,
    SumcheckProof assist,
    Ext denseValue,
    List<List<Ext>> stackedValues,
    BasefoldProof basefold) {}
