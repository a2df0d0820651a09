package org.shardspark.internal.openvm.compressed;

import org.shardspark.internal.field.Bits;
import org.shardspark.internal.hash.Digest;

/**
 * The Merkle tree of a machine's memory, whose leaves have 8 cells. The address spaces are numbered
 * from 1, and the output lies at the start of the third.
 */
public record MemoryShape(int logSpaces, int logLeavesInASpace, int outputBytes) {
  public static final MemoryShape USUAL = new MemoryShape(3, 26, 32);

  /** Whether an output can have that size. */
  boolean fillsASubtree() {
    return outputBytes >= Digest.LENGTH && Integer.bitCount(outputBytes) == 1;
  }

  /** From the output's subtree to the root. */
  public long pathLength() {
    return (long) logSpaces + logLeavesInASpace - logOutputLeaves();
  }

  /** The third space has the index 2, so its path turns right once. */
  boolean isRightChild(int level) {
    return level + logOutputLeaves() - 1 == logLeavesInASpace;
  }

  private int logOutputLeaves() {
    return Bits.logCeiling(outputBytes / Digest.LENGTH);
  }
}
