package org.shardspark.internal.sp1.rows.record;

/**
 * The words in which a replay leaves an instruction for its chip's row program. A record ends after
 * the last word that its chip needs, and holds no result.
 *
 * <p>A register's earlier clock is kept as its chip stores it: the low 24 bits of the clock of the
 * access before, or 0 if the rest of that clock is not this instruction's.
 */
public final class InstructionRecord {
  /** The clock, and from {@link #INDEX_SHIFT} on the low 16 bits of the instruction's index. */
  public static final int CLOCK = 0;

  /** The earlier clocks of a and of b, and from {@link #INDEX_SHIFT} on the rest of the index. */
  public static final int EARLIER_CLOCKS = 1;

  /** What the register a held before. */
  public static final int A = 2;

  public static final int B = 3;

  /** The operand c, which may be immediate, or what a load's or store's word held before. */
  public static final int C = 4;

  /** The earlier clock of the register c, or the whole of that of a load's or store's word. */
  public static final int EARLIER_CLOCK_OF_C = 5;

  /** What a system call leaves in the register a. */
  public static final int RESULT = 6;

  public static final int INDEX_SHIFT = 48;
  public static final int LOW_CLOCK_BITS = 24;

  public static final int WORDS_WITH_ONE_REGISTER = A + 1;
  public static final int WORDS_WITH_TWO_REGISTERS = B + 1;
  public static final int WORDS_WITH_THREE_OPERANDS = EARLIER_CLOCK_OF_C + 1;
  public static final int WORDS_OF_SYSTEM_CALL = RESULT + 1;

  private InstructionRecord() {}

  public static long clockWord(long clock, int index) {
    return clock | (long) index << INDEX_SHIFT;
  }

  public static long earlierClocksWord(long ofA, long ofB, int index) {
    return ofA | ofB << LOW_CLOCK_BITS | (long) (index >>> Short.SIZE) << INDEX_SHIFT;
  }
}
