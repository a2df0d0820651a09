package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.record.Opcode.BEQ;
import static org.shardspark.internal.sp1.rows.record.Opcode.BGE;
import static org.shardspark.internal.sp1.rows.record.Opcode.BGEU;
import static org.shardspark.internal.sp1.rows.record.Opcode.BLT;
import static org.shardspark.internal.sp1.rows.record.Opcode.BLTU;
import static org.shardspark.internal.sp1.rows.record.Opcode.BNE;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Comparisons;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/** Branches and jumps. Unlike other chips, these carry between the limbs of the next pc. */
final class Jumps {
  private Jumps() {}

  static void branch(Columns columns, Instruction instruction) {
    Int a = instruction.a();
    Int b = instruction.b();
    Int less = Comparisons.isLess(columns.in("compare_operation"), a, b, instruction.is(BLT, BGE));
    Int holds = instruction.is(BEQ, BNE).select(a.isEqual(b), less);
    Int taken = holds.xor(instruction.is(BNE, BGE, BGEU));
    Int target = instruction.pc().plus(instruction.immediate());
    instruction.setFlags(columns, BEQ, BNE, BLT, BGE, BLTU, BGEU);
    columns
        .set("is_branching", taken)
        .set("next_pc", addressLimbs(taken.select(target, instruction.followingPc())));
  }

  static void direct(Columns columns, Instruction instruction) {
    jump(columns, instruction, instruction.pc().plus(instruction.immediate()));
  }

  /** The next pc is the sum − lsb. */
  static void indirect(Columns columns, Instruction instruction) {
    Int sum = instruction.b().plus(instruction.immediate());
    jump(columns, instruction, sum);
    columns.set("lsb", sum.bit(0));
  }

  private static void jump(Columns columns, Instruction instruction, Int sum) {
    Int link = instruction.aIsX0().select(0, instruction.followingPc());
    columns
        .set("add_operation.value", limbs(sum))
        .set("op_a_operation.value", limbs(link))
        .set("is_real", 1);
  }
}
