package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.bytes;
import static org.shardspark.internal.sp1.rows.gadget.Words.lowBytes;
import static org.shardspark.internal.sp1.rows.record.Opcode.AND;
import static org.shardspark.internal.sp1.rows.record.Opcode.OR;
import static org.shardspark.internal.sp1.rows.record.Opcode.SLT;
import static org.shardspark.internal.sp1.rows.record.Opcode.SLTU;
import static org.shardspark.internal.sp1.rows.record.Opcode.XOR;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Comparisons;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/** Bitwise operations, and comparisons whose outcome goes to a register. */
final class Logic {
  private Logic() {}

  /** Each byte of the result is looked up in the Byte chip, with those of b and c. */
  static void bitwise(Columns columns, Instruction instruction) {
    Int b = instruction.b();
    Int c = instruction.c();
    Int result = instruction.is(XOR).select(b.xor(c), instruction.is(OR).select(b.or(c), b.and(c)));
    instruction.setFlags(columns, XOR, OR, AND);
    columns
        .in("bitwise_operation")
        .set("b_low_bytes.low_bytes", lowBytes(b))
        .set("c_low_bytes.low_bytes", lowBytes(c))
        .set("bitwise_operation.result", bytes(result));
  }

  static void lessThan(Columns columns, Instruction instruction) {
    instruction.setFlags(columns, SLT, SLTU);
    Comparisons.isLess(
        columns.in("lt_operation"), instruction.b(), instruction.c(), instruction.is(SLT));
  }
}
