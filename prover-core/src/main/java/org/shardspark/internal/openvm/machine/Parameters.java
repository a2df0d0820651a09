package org.shardspark.internal.openvm.machine;

import java.util.List;

/**
 * The protocol's parameters, as {@code docs/formats.md} lists them.
 *
 * @param queries one number for each round of WHIR
 * @param listSizes for each round, the m of its list decoding, or 0 for unique decoding
 */
public record Parameters(
    int logSkip,
    int logStackingHeight,
    int maxStackedWidth,
    int logBlowup,
    int maxDegree,
    int logFolding,
    List<Integer> queries,
    List<Integer> listSizes,
    GrindingBits grinding) {
  public static final int MAX_DEGREE = 8;

  /** How many bits each kind of witness must make zero. */
  public record GrindingBits(int lookup, int batch, int fold, int query) {}

  /** The rows of a block, which one univariate round sums over. */
  public int lanes() {
    return 1 << logSkip;
  }

  /** The variables of a stacked column that follow the univariate one. */
  public int logStackedBlocks() {
    return logStackingHeight - logSkip;
  }

  public int whirRounds() {
    return queries.size();
  }

  /** Of the codewords that a round of WHIR queries. */
  public int logCodewordHeight(int round) {
    return logStackingHeight + logBlowup - round;
  }

  public int logFinalCoefficients() {
    return logStackingHeight - whirRounds() * logFolding;
  }
}
