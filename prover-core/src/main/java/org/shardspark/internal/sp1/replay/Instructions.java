package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.FIRST_INSTRUCTION;
import static org.shardspark.internal.sp1.rows.record.InstructionTable.FIRST_PC;

import java.nio.LongBuffer;
import java.util.List;
import org.shardspark.internal.sp1.checkpoint.Stretch;
import org.shardspark.internal.sp1.rows.record.InstructionTable;
import org.shardspark.internal.sp1.rows.record.Opcode;
import org.shardspark.internal.trace.PackedColumn;

/** A program's {@link InstructionTable}, read from the Program chip's preprocessed columns. */
final class Instructions {
  /** From the address of one instruction to that of the next. */
  static final int STEP = 4;

  private static final int PC = 0;
  private static final int OPCODE = 3;
  private static final int A = 4;
  private static final int B = 5;
  private static final int C = 9;
  private static final int IMMEDIATE_B = 14;
  private static final int IMMEDIATE_C = 15;
  private static final int PC_LIMBS = 3;

  /** An operand's other limbs only extend its sign. */
  private static final int OPERAND_LIMBS = 2;

  private final long[] table;
  private final long firstPc;

  /** The chip's padding repeats the first instruction, and no run gets there. */
  Instructions(List<PackedColumn> columns) {
    long[] pc = join(columns, PC, PC_LIMBS);
    long[] opcode = join(columns, OPCODE, 1);
    long[] a = join(columns, A, 1);
    long[] b = join(columns, B, OPERAND_LIMBS);
    long[] c = join(columns, C, OPERAND_LIMBS);
    long[] immediateB = join(columns, IMMEDIATE_B, 1);
    long[] immediateC = join(columns, IMMEDIATE_C, 1);
    require(pc.length > 0, "it has no instructions");
    this.firstPc = pc[0];
    this.table = new long[FIRST_INSTRUCTION + pc.length];
    table[FIRST_PC] = firstPc;
    for (int i = 0; i < pc.length; i++) {
      table[FIRST_INSTRUCTION + i] =
          immediateB[i] != 0
              ? encode(opcode[i], a[i], 0, /* immediateC= */ true, b[i])
              : encode(opcode[i], a[i], b[i], immediateC[i] != 0, c[i]);
    }
  }

  int bytes() {
    return Long.BYTES * table.length;
  }

  void copyTo(LongBuffer target) {
    target.put(table);
  }

  int indexOf(long pc) {
    long index = Long.rotateRight(pc - firstPc, Integer.numberOfTrailingZeros(STEP));
    require(index >= 0 && index < table.length - FIRST_INSTRUCTION, "it leaves the program's code");
    return (int) index;
  }

  long at(int index) {
    return table[FIRST_INSTRUCTION + index];
  }

  private static long encode(long opcode, long a, long b, boolean immediateC, long operand) {
    require(
        opcode <= Opcode.UNIMP.number() && (a | b | (immediateC ? 0 : operand)) < Stretch.REGISTERS,
        "it has an instruction that SP1 lacks");
    return InstructionTable.encode(
        Opcode.of((int) opcode), (int) a, (int) b, immediateC, (int) operand);
  }

  /** For each row, the number whose 16-bit limbs are in the columns from {@code first} on. */
  private static long[] join(List<PackedColumn> columns, int first, int limbs) {
    int[] cells = new int[columns.get(first).height()];
    long[] numbers = new long[cells.length];
    for (int limb = 0; limb < limbs; limb++) {
      columns.get(first + limb).read(0, cells.length, cells);
      for (int row = 0; row < cells.length; row++) {
        numbers[row] |= (long) cells[row] << (Short.SIZE * limb);
      }
    }
    return numbers;
  }
}
