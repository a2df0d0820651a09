package org.shardspark.internal.sp1.protocol;

import java.util.Arrays;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.multilinear.Eq;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.sp1.proof.BasefoldProof;
import org.shardspark.internal.transcript.Challenger;

/** The steps of BaseFold that prover and verifier take alike. */
public final class Basefold {
  /** A leaf of a round's tree is the pair of extension elements that fold together. */
  public static final int PAIR_WIDTH = 2 * Ext.DEGREE;

  private Basefold() {}

  public static Ext[] sampleColumnWeights(Challenger challenger, int columns) {
    return Arrays.copyOf(Eq.table(challenger.samplePoint(Bits.logCeiling(columns))), columns);
  }

  public static void observe(Challenger challenger, BasefoldProof.Round round) {
    challenger.observe(round.atZero());
    challenger.observe(round.atOne());
    challenger.observe(round.commitment());
  }

  /** Rows of the codeword. Repeats stay. */
  public static int[] sampleQueries(Challenger challenger, Parameters parameters) {
    int[] queries = new int[parameters.queries()];
    Arrays.setAll(queries, i -> challenger.sampleBits(parameters.logCodewordHeight()));
    return queries;
  }

  /** The leaves that the queries reach in the tree of a round, counted from 0. */
  public static int[] pairs(int[] queries, int round) {
    return Arrays.stream(queries).map(query -> query >> (round + 1)).toArray();
  }
}
