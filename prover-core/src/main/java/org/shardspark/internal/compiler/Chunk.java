package org.shardspark.internal.compiler;

import java.util.List;

/**
 * Straight-line code for a part of a chip's summand. After the last of {@code code}, the part is
 * the sum over the assertions of the register times the weight. No register is read before it is
 * written.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Chunk(long[] code, List<Assertion> assertions, int registers) {
  public static final int MAX_REGISTERS = 1024;

  /**
   * One term of the sum.
   *
   * @param weight below the chip's number of constraints, that constraint's power of α; from there
   *     on, the weight of each column in turn
   */
  public record Assertion(int register, int weight) {}
}
