package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.openvm.rows.Step.bytes;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Element;
import org.shardspark.internal.rows.Int;

/** The chips that read or change the pc. */
final class Jumps {
  private static final int INSTRUCTION_BYTES = 4;

  private Jumps() {}

  /** The lowest byte that differs has the inverse of its difference. */
  static void branchEqual(Step step) {
    branch(step);
    step.flags("beq", "bne");
    Int differing = step.first.xor(step.second);
    List<Int> isLowest = new ArrayList<>();
    Element difference = step.row.constant(0).element();
    for (int low = 0; low < Integer.SIZE; low += Byte.SIZE) {
      Int here =
          differing.bits(low, Byte.SIZE).isNonZero().and(differing.and((1L << low) - 1).isZero());
      isLowest.add(here);
      Element ofBytes =
          step.first.bits(low, Byte.SIZE).element().minus(step.second.bits(low, Byte.SIZE));
      difference = here.select(ofBytes, difference);
    }
    Element inverse = difference.inverse();
    step.columns
        .set("cmp_result", differing.isZero().xor(step.opcode))
        .set(
            "diff_inv_marker",
            isLowest.stream().map(here -> here.select(inverse, inverse.constant(0))).toList());
  }

  static void branchLessThan(Step step) {
    branch(step);
    step.flags("blt", "bltu", "bge", "bgeu");
    Int isLess = Comparison.fill(step, step.opcode.bit(0).isZero(), "a", "b");
    step.columns.set("cmp_lt", isLess).set("cmp_result", isLess.xor(step.opcode.bit(1)));
  }

  static void jalOrLui(Step step) {
    Int isLui = step.opcode;
    writeOnly(step, step.columns.in("inner"), step.f);
    step.columns
        .set("needs_write", step.f)
        .set("imm", step.c)
        .set("rd_data", bytes(isLui.select(step.c.shiftLeft(12), step.pc.plus(INSTRUCTION_BYTES))))
        .set("is_jal", isLui.isZero())
        .set("is_lui", isLui);
  }

  static void jalr(Step step) {
    Columns columns = step.columns;
    Int target = step.address();
    step.state(columns);
    step.read(columns.in("rs1_aux_cols"), 0);
    step.write(columns.in("rd_aux_cols"), 1, step.f);
    columns
        .set("rs1_ptr", step.b)
        .set("rd_ptr", step.f.select(step.a, 0))
        .set("needs_write", step.f)
        .set("imm", step.c)
        .set("imm_sign", step.g)
        .set("rs1_data", bytes(step.first))
        .set("rd_data", bytes(step.pc.plus(INSTRUCTION_BYTES)).subList(1, Integer.BYTES))
        .set("is_valid", 1)
        .set("to_pc_least_sig_bit", target.bit(0))
        .set("to_pc_limbs", List.of(target.bits(1, 15), target.bits(Short.SIZE, Short.SIZE)));
  }

  /** The immediate lacks the offset's lowest byte, which is 0. */
  static void auipc(Step step) {
    writeOnly(step, step.columns, step.row.constant(1));
    step.columns
        .set("is_valid", 1)
        .set("imm_limbs", bytes(step.c).subList(0, 3))
        .set("pc_limbs", bytes(step.pc).subList(1, 3))
        .set("rd_data", bytes(step.pc.plus(step.c.shiftLeft(Byte.SIZE))));
  }

  private static void branch(Step step) {
    Columns columns = step.columns;
    step.state(columns);
    columns.set("rs1_ptr", step.a).set("rs2_ptr", step.b).set("imm", step.c);
    step.read(columns.in("reads_aux", 0), 0);
    step.read(columns.in("reads_aux", 1), 1);
    columns.set("a", bytes(step.first)).set("b", bytes(step.second));
  }

  private static void writeOnly(Step step, Columns adapter, Int writes) {
    step.state(adapter);
    adapter.set("rd_ptr", writes.select(step.a, 0));
    step.write(adapter.in("rd_aux_cols"), 0, writes);
  }
}
