package org.shardspark.internal.sp1.rows.record;

import org.shardspark.internal.rows.SharedTable;

/**
 * The table of a program's decoded instructions, which all row programs share. Its first word is
 * the first instruction's address, and each later word is an instruction.
 */
public final class InstructionTable {
  public static final SharedTable TABLE = new SharedTable("instructions");

  public static final int FIRST_PC = 0;
  public static final int FIRST_INSTRUCTION = 1;

  public static final int OPCODE_SHIFT = 0;
  public static final int A_SHIFT = 8;

  /** Where b is a register, its number. */
  public static final int B_SHIFT = 16;

  public static final int IMMEDIATE_C_SHIFT = 24;

  /** A signed number, which is c. But for JAL it is b, and for LUI and AUIPC it is both. */
  public static final int OPERAND_SHIFT = 32;

  private InstructionTable() {}

  public static long encode(Opcode opcode, int a, int b, boolean immediateC, int operand) {
    return (long) opcode.number() << OPCODE_SHIFT
        | (long) a << A_SHIFT
        | (long) b << B_SHIFT
        | (immediateC ? 1L : 0L) << IMMEDIATE_C_SHIFT
        | (long) operand << OPERAND_SHIFT;
  }

  public static Opcode opcode(long instruction) {
    return Opcode.of(opcodeNumber(instruction));
  }

  public static int opcodeNumber(long instruction) {
    return byteAt(instruction, OPCODE_SHIFT);
  }

  public static int a(long instruction) {
    return byteAt(instruction, A_SHIFT);
  }

  public static int b(long instruction) {
    return byteAt(instruction, B_SHIFT);
  }

  public static boolean hasImmediateC(long instruction) {
    return byteAt(instruction, IMMEDIATE_C_SHIFT) != 0;
  }

  public static long operand(long instruction) {
    return instruction >> OPERAND_SHIFT;
  }

  private static int byteAt(long instruction, int shift) {
    return (int) (instruction >>> shift) & 0xff;
  }
}
