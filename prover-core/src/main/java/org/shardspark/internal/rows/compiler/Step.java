package org.shardspark.internal.rows.compiler;

import org.shardspark.internal.rows.Operation;

/**
 * An instruction of a {@link Piece}. Its target may be the register of an operand. {@link
 * Operation#WORD} has its index as the immediate. Lists have become {@link Operation#SHARED}
 * tables, numbered after the program's own.
 *
 * @param target a register, or the column of a store
 * @param a like b and c, a register or {@link #IMMEDIATE}, which is also what an unused one is
 * @param n a bit field or a table's number
 */
public record Step(Operation operation, int target, int a, int b, int c, int n, long immediate) {
  /** A thread of a card has 2 KiB for its registers. */
  public static final int MAX_REGISTERS = 248;

  public static final int IMMEDIATE = 255;
}
