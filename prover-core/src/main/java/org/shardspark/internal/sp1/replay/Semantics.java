package org.shardspark.internal.sp1.replay;

import org.shardspark.internal.sp1.rows.record.Opcode;

/** What RV64IM's instructions compute. Java's shifts take their amount as RISC-V's do. */
final class Semantics {
  private Semantics() {}

  static long compute(Opcode opcode, long b, long c) {
    return switch (opcode) {
      case ADD, ADDI -> b + c;
      case SUB -> b - c;
      case XOR -> b ^ c;
      case OR -> b | c;
      case AND -> b & c;
      case SLL -> b << c;
      case SRL -> b >>> c;
      case SRA -> b >> c;
      case SLT -> b < c ? 1 : 0;
      case SLTU -> Long.compareUnsigned(b, c) < 0 ? 1 : 0;
      case ADDW -> (int) (b + c);
      case SUBW -> (int) (b - c);
      case SLLW -> (int) b << (int) c;
      case SRLW -> (int) b >>> (int) c;
      case SRAW -> (int) b >> (int) c;
      default -> multiplyOrDivide(opcode, b, c);
    };
  }

  static boolean branches(Opcode opcode, long a, long b) {
    return switch (opcode) {
      case BEQ -> a == b;
      case BNE -> a != b;
      case BLT -> a < b;
      case BGE -> a >= b;
      case BLTU -> Long.compareUnsigned(a, b) < 0;
      default -> Long.compareUnsigned(a, b) >= 0;
    };
  }

  /** What a load takes from the aligned word that holds its address. */
  static long load(Opcode opcode, long address, long word) {
    long low = word >>> (Byte.SIZE * address);
    return switch (opcode) {
      case LB -> (byte) low;
      case LH -> (short) low;
      case LW -> (int) low;
      case LBU -> low & 0xff;
      case LHU -> low & 0xffff;
      case LWU -> low & 0xffff_ffffL;
      default -> low;
    };
  }

  /** What a store makes of the aligned word that holds its address. */
  static long store(Opcode opcode, long address, long word, long value) {
    long mask =
        switch (opcode) {
          case SB -> 0xff;
          case SH -> 0xffff;
          case SW -> 0xffff_ffffL;
          default -> -1;
        };
    long shift = Byte.SIZE * address;
    return (word & ~(mask << shift)) | ((value & mask) << shift);
  }

  private static long multiplyOrDivide(Opcode opcode, long b, long c) {
    int lowB = (int) b;
    int lowC = (int) c;
    return switch (opcode) {
      case MUL -> b * c;
      case MULH -> Math.multiplyHigh(b, c);
      case MULHSU -> Math.multiplyHigh(b, c) + (c < 0 ? b : 0);
      case MULHU -> Math.multiplyHigh(b, c) + (c < 0 ? b : 0) + (b < 0 ? c : 0);
      case MULW -> (int) (b * c);
      case DIV -> c == 0 ? -1 : b / c;
      case DIVU -> c == 0 ? -1 : Long.divideUnsigned(b, c);
      case REM -> c == 0 ? b : b % c;
      case REMU -> c == 0 ? b : Long.remainderUnsigned(b, c);
      case DIVW -> lowC == 0 ? -1 : lowB / lowC;
      case DIVUW -> lowC == 0 ? -1 : Integer.divideUnsigned(lowB, lowC);
      case REMW -> lowC == 0 ? lowB : lowB % lowC;
      case REMUW -> lowC == 0 ? lowB : Integer.remainderUnsigned(lowB, lowC);
      default -> throw new IllegalArgumentException(opcode + " computes nothing.");
    };
  }
}
