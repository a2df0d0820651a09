package org.shardspark.internal.sp1.rows.record;

/** SP1's operations. An ordinal is the number that the Program chip has. */
public enum Opcode {
  ADD,
  ADDI,
  SUB,
  XOR,
  OR,
  AND,
  SLL,
  SRL,
  SRA,
  SLT,
  SLTU,
  MUL,
  MULH,
  MULHU,
  MULHSU,
  DIV,
  DIVU,
  REM,
  REMU,
  ADDW,
  SUBW,
  SLLW,
  SRLW,
  SRAW,
  MULW,
  DIVW,
  DIVUW,
  REMW,
  REMUW,
  LB,
  LH,
  LW,
  LBU,
  LHU,
  LWU,
  LD,
  SB,
  SH,
  SW,
  SD,
  BEQ,
  BNE,
  BLT,
  BGE,
  BLTU,
  BGEU,
  JAL,
  JALR,
  AUIPC,
  LUI,
  ECALL,
  EBREAK,
  UNIMP;

  private static final Opcode[] BY_NUMBER = values();

  public static Opcode of(int number) {
    return BY_NUMBER[number];
  }

  @SuppressWarnings("EnumOrdinal")
  public int number() {
    return ordinal();
  }
}
