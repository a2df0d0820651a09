package org.shardspark.internal.sp1.testing;

import java.util.List;
import java.util.stream.Stream;

/** The instructions of RV64IM that SP1 proves, but for {@code ecall}, and their encodings. */
public enum Mnemonic {
  ADD(Form.REGISTERS, 0x33, 0, 0),
  SUB(Form.REGISTERS, 0x33, 0, 0x20),
  SLL(Form.REGISTERS, 0x33, 1, 0),
  SLT(Form.REGISTERS, 0x33, 2, 0),
  SLTU(Form.REGISTERS, 0x33, 3, 0),
  XOR(Form.REGISTERS, 0x33, 4, 0),
  SRL(Form.REGISTERS, 0x33, 5, 0),
  SRA(Form.REGISTERS, 0x33, 5, 0x20),
  OR(Form.REGISTERS, 0x33, 6, 0),
  AND(Form.REGISTERS, 0x33, 7, 0),
  MUL(Form.REGISTERS, 0x33, 0, 1),
  MULH(Form.REGISTERS, 0x33, 1, 1),
  MULHSU(Form.REGISTERS, 0x33, 2, 1),
  MULHU(Form.REGISTERS, 0x33, 3, 1),
  DIV(Form.REGISTERS, 0x33, 4, 1),
  DIVU(Form.REGISTERS, 0x33, 5, 1),
  REM(Form.REGISTERS, 0x33, 6, 1),
  REMU(Form.REGISTERS, 0x33, 7, 1),
  ADDW(Form.REGISTERS, 0x3b, 0, 0),
  SUBW(Form.REGISTERS, 0x3b, 0, 0x20),
  SLLW(Form.REGISTERS, 0x3b, 1, 0),
  SRLW(Form.REGISTERS, 0x3b, 5, 0),
  SRAW(Form.REGISTERS, 0x3b, 5, 0x20),
  MULW(Form.REGISTERS, 0x3b, 0, 1),
  DIVW(Form.REGISTERS, 0x3b, 4, 1),
  DIVUW(Form.REGISTERS, 0x3b, 5, 1),
  REMW(Form.REGISTERS, 0x3b, 6, 1),
  REMUW(Form.REGISTERS, 0x3b, 7, 1),
  ADDI(Form.IMMEDIATE, 0x13, 0, 0),
  SLTI(Form.IMMEDIATE, 0x13, 2, 0),
  SLTIU(Form.IMMEDIATE, 0x13, 3, 0),
  XORI(Form.IMMEDIATE, 0x13, 4, 0),
  ORI(Form.IMMEDIATE, 0x13, 6, 0),
  ANDI(Form.IMMEDIATE, 0x13, 7, 0),
  ADDIW(Form.IMMEDIATE, 0x1b, 0, 0),
  SLLI(Form.SHIFT, 0x13, 1, 0),
  SRLI(Form.SHIFT, 0x13, 5, 0),
  SRAI(Form.SHIFT, 0x13, 5, 0x20),
  SLLIW(Form.SHIFT, 0x1b, 1, 0),
  SRLIW(Form.SHIFT, 0x1b, 5, 0),
  SRAIW(Form.SHIFT, 0x1b, 5, 0x20),
  LB(Form.LOAD, 0x03, 0, 0),
  LH(Form.LOAD, 0x03, 1, 0),
  LW(Form.LOAD, 0x03, 2, 0),
  LD(Form.LOAD, 0x03, 3, 0),
  LBU(Form.LOAD, 0x03, 4, 0),
  LHU(Form.LOAD, 0x03, 5, 0),
  LWU(Form.LOAD, 0x03, 6, 0),
  SB(Form.STORE, 0x23, 0, 0),
  SH(Form.STORE, 0x23, 1, 0),
  SW(Form.STORE, 0x23, 2, 0),
  SD(Form.STORE, 0x23, 3, 0),
  BEQ(Form.BRANCH, 0x63, 0, 0),
  BNE(Form.BRANCH, 0x63, 1, 0),
  BLT(Form.BRANCH, 0x63, 4, 0),
  BGE(Form.BRANCH, 0x63, 5, 0),
  BLTU(Form.BRANCH, 0x63, 6, 0),
  BGEU(Form.BRANCH, 0x63, 7, 0),
  LUI(Form.UPPER, 0x37, 0, 0),
  AUIPC(Form.UPPER, 0x17, 0, 0),
  JAL(Form.JUMP, 0x6f, 0, 0),
  JALR(Form.INDIRECT_JUMP, 0x67, 0, 0);

  /** What the operands a, b and c are. */
  public enum Form {
    /** Destination, source, source. */
    REGISTERS,
    /** Destination, source, 12 signed bits. */
    IMMEDIATE,
    /** Destination, source, amount. */
    SHIFT,
    /** Destination, base, offset. */
    LOAD,
    /** Source, base, offset. */
    STORE,
    /** Source, source, offset. */
    BRANCH,
    /** Destination, nothing, the upper 20 bits. */
    UPPER,
    /** Destination, nothing, offset. */
    JUMP,
    /** Destination, base, offset. */
    INDIRECT_JUMP;

    List<Mnemonic> mnemonics() {
      return Stream.of(Mnemonic.values()).filter(mnemonic -> mnemonic.form == this).toList();
    }
  }

  private final Form form;
  private final int fixedBits;

  Mnemonic(Form form, int opcode, int funct3, int funct7) {
    this.form = form;
    this.fixedBits = funct7 << 25 | funct3 << 12 | opcode;
  }

  Form form() {
    return form;
  }

  /** Of a load or store. */
  int accessBytes() {
    return 1 << bits(fixedBits, 12, 2);
  }

  /** Of a shift by an immediate: 32 or 64. */
  int shiftedBits() {
    return Long.SIZE >> bits(fixedBits, 3, 1);
  }

  int encode(int a, int b, int c) {
    int operands =
        switch (form) {
          case REGISTERS, IMMEDIATE, SHIFT, LOAD, INDIRECT_JUMP -> c << 20 | b << 15 | a << 7;
          case STORE -> bits(c, 5, 7) << 25 | a << 20 | b << 15 | bits(c, 0, 5) << 7;
          case BRANCH ->
              (bits(c, 12, 1) << 31 | bits(c, 5, 6) << 25 | b << 20 | a << 15)
                  | (bits(c, 1, 4) << 8 | bits(c, 11, 1) << 7);
          case UPPER -> c << 12 | a << 7;
          case JUMP ->
              (bits(c, 20, 1) << 31 | bits(c, 1, 10) << 21 | bits(c, 11, 1) << 20)
                  | (bits(c, 12, 8) << 12 | a << 7);
        };
    return fixedBits | operands;
  }

  private static int bits(int value, int first, int count) {
    return (value >>> first) & ((1 << count) - 1);
  }
}
