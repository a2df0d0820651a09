package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.addressLimbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.record.Opcode.AUIPC;

import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/** Additions and subtractions. Their constraints derive each carry, so a row holds only the sum. */
final class Sums {
  private Sums() {}

  static void add(Columns columns, Instruction instruction) {
    sum(columns, "add_operation", instruction.b().plus(instruction.c()));
  }

  static void addImmediate(Columns columns, Instruction instruction) {
    sum(columns, "add_operation", instruction.b().plus(instruction.immediate()));
  }

  static void subtract(Columns columns, Instruction instruction) {
    sum(columns, "sub_operation", instruction.b().minus(instruction.c()));
  }

  static void addWord(Columns columns, Instruction instruction) {
    sumOf32Bits(columns, "addw_operation", instruction.b().plus(instruction.c()));
  }

  static void subtractWord(Columns columns, Instruction instruction) {
    sumOf32Bits(columns, "subw_operation", instruction.b().minus(instruction.c()));
  }

  /** LUI adds its immediate to 0, and AUIPC to the pc. */
  static void upperImmediate(Columns columns, Instruction instruction) {
    Int addend = instruction.is(AUIPC).select(instruction.pc(), 0);
    Int result = instruction.aIsX0().select(0, addend.plus(instruction.immediate()));
    instruction.setFlags(columns, AUIPC);
    columns.set("addend", addressLimbs(addend));
    sum(columns, "add_operation", result);
  }

  private static void sum(Columns columns, String operation, Int result) {
    columns.in(operation).set("value", limbs(result));
    columns.set("is_real", 1);
  }

  /** The two upper limbs of the result are 0xffff · msb. */
  private static void sumOf32Bits(Columns columns, String operation, Int result) {
    columns.in(operation).set("value", result.split(LIMB_BITS, 2)).set("msb.msb", result.bit(31));
    columns.set("is_real", 1);
  }
}
