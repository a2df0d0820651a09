package org.shardspark.internal.sp1.replay;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;
import org.shardspark.internal.sp1.rows.record.InstructionTable;
import org.shardspark.internal.sp1.rows.record.Opcode;
import org.shardspark.internal.sp1.rows.record.RecordLog;
import org.shardspark.internal.sp1.rows.system.SystemCall;

/**
 * Gathers the records of a batch of cycles, each chip's in a lane of one array, and then moves them
 * to the chips' logs. So a cycle never has to ask whether there is room.
 */
final class InstructionLogs {
  static final int BATCH_CYCLES = 1000;

  private static final int LANE_WORDS = BATCH_CYCLES * InstructionRecord.WORDS_OF_SYSTEM_CALL;

  private final int[] lanes = new int[2 * Opcode.values().length];
  private final List<RecordLog> logs = new ArrayList<>();
  private final int[] ends;
  private final long[] words;

  InstructionLogs(ShardRecords records) {
    for (int i = 0; i < lanes.length; i++) {
      RecordLog log = records.log(chip(Opcode.of(i / 2), /* aIsX0= */ i % 2 == 0));
      if (!logs.contains(log)) {
        logs.add(log);
      }
      lanes[i] = logs.indexOf(log);
    }
    this.ends = IntStream.range(0, logs.size()).map(lane -> lane * LANE_WORDS).toArray();
    this.words = new long[logs.size() * LANE_WORDS];
  }

  /** Where the records are written. */
  long[] words() {
    return words;
  }

  /** Returns where in {@link #words} the instruction's record of this length starts. */
  int add(long instruction, int length) {
    int number = InstructionTable.opcodeNumber(instruction);
    int lane = lanes[2 * number + Integer.signum(InstructionTable.a(instruction))];
    int start = ends[lane];
    ends[lane] = start + length;
    return start;
  }

  void flush() {
    for (int lane = 0; lane < ends.length; lane++) {
      int start = lane * LANE_WORDS;
      logs.get(lane).put(words, start, ends[lane] - start);
      ends[lane] = start;
    }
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
