package org.shardspark.internal.sp1.replay;

import java.util.Arrays;
import org.shardspark.internal.sp1.rows.record.Opcode;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/** Finds the log of the chip that proves an instruction. */
final class InstructionLogs {
  private final RecordLog[] logs = new RecordLog[2 * Opcode.values().length];

  InstructionLogs(ShardRecords records) {
    Arrays.setAll(logs, i -> records.log(chip(Opcode.of(i / 2), /* aIsX0= */ i % 2 == 0)));
  }

  RecordLog of(Opcode opcode, int a) {
    return logs[2 * opcode.number() + Integer.signum(a)];
  }

  /** The opcodes that trap have no chip, and never get as far as a record. */
  private static String chip(Opcode opcode, boolean aIsX0) {
    String unlessX0 =
        switch (opcode) {
          case ADD -> "Add";
          case ADDI -> "Addi";
          case ADDW -> "Addw";
          case SUB -> "Sub";
          case SUBW -> "Subw";
          case XOR, OR, AND -> "Bitwise";
          case SLL, SLLW -> "ShiftLeft";
          case SRL, SRA, SRLW, SRAW -> "ShiftRight";
          case SLT, SLTU -> "Lt";
          case MUL, MULH, MULHU, MULHSU, MULW -> "Mul";
          case DIV, DIVU, REM, REMU, DIVW, DIVUW, REMW, REMUW -> "DivRem";
          case LB, LBU -> "LoadByte";
          case LH, LHU -> "LoadHalf";
          case LW, LWU -> "LoadWord";
          case LD -> "LoadDouble";
          case SB -> "StoreByte";
          case SH -> "StoreHalf";
          case SW -> "StoreWord";
          case SD -> "StoreDouble";
          case BEQ, BNE, BLT, BGE, BLTU, BGEU -> "Branch";
          case JAL -> "Jal";
          case JALR -> "Jalr";
          case AUIPC, LUI -> "UType";
          case ECALL, EBREAK, UNIMP -> SystemCall.CHIP;
        };
    if (!aIsX0 || opcode.compareTo(Opcode.LD) > 0) {
      return unlessX0;
    }
    return opcode.compareTo(Opcode.LB) < 0 ? "AluX0" : "LoadX0";
  }
}
