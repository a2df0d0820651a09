package org.shardspark.internal.sp1.machine;

/** The protocol's parameters, as {@code docs/formats.md} lists them. */
public record Parameters(
    int maxLogRows,
    int logStackingHeight,
    int logBlowup,
    int queries,
    int lookupGrindingBits,
    int batchGrindingBits,
    int queryGrindingBits) {
  public static final int MAX_CONSTRAINT_DEGREE = 3;

  /** Both commitments together, padded, hold at most 2^29 cells. */
  public static final int MAX_LOG_AREA = 29;

  public int logCodewordHeight() {
    return logStackingHeight + logBlowup;
  }
}
