package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMBS;
import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.record.Opcode.SLL;
import static org.shardspark.internal.sp1.rows.record.Opcode.SLLW;
import static org.shardspark.internal.sp1.rows.record.Opcode.SRA;
import static org.shardspark.internal.sp1.rows.record.Opcode.SRAW;
import static org.shardspark.internal.sp1.rows.record.Opcode.SRL;
import static org.shardspark.internal.sp1.rows.record.Opcode.SRLW;

import java.util.stream.IntStream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/**
 * A shift by 16m + k takes two steps. The first cuts each limb in two and shifts by k bits, which
 * gives {@code limb_result}. The second moves those limbs by the m that {@code shift_u16} flags.
 */
final class Shifts {
  private Shifts() {}

  static void left(Columns columns, Instruction instruction) {
    Int b = instruction.b();
    Int word = instruction.is(SLLW);
    Int amount = amount(columns, instruction.c(), word);
    Int k = amount.bits(0, 4);
    powersOfLeft(columns, amount);
    cutLimbs(columns, b, k.constant(LIMB_BITS).minus(k));
    columns.set("limb_result", limbs(b.shiftLeft(k)));
    result(columns, "sllw_msb.msb", b.shiftLeft(amount), word);
    instruction.setFlags(columns, SLL, SLLW);
    columns.set("is_sllw_imm", word.and(instruction.hasImmediateC()));
  }

  static void right(Columns columns, Instruction instruction) {
    Int word = instruction.is(SRLW, SRAW);
    Int b = word.select(instruction.b().bits(0, 32), instruction.b());
    Int signed = word.select(b.signExtend(32), b);
    Int negative = instruction.is(SRA, SRAW).and(signed.sign());
    Int amount = amount(columns, instruction.c(), word);
    Int k = amount.bits(0, 4);
    Int power = powersOfRight(columns, amount);
    cutLimbs(columns, b, k);
    columns.set("limb_result", limbs(b.shiftRight(k)));
    // The sign fills the top k bits of a limb: msb · (2^16 − v_0123).
    columns.set("b_msb.msb", negative).set("sra_msb_v0123", negative.select(power, 0));
    Int shifted = negative.select(signed.shiftRightSigned(amount), b.shiftRight(amount));
    result(columns, "srw_msb.msb", shifted, word);
    instruction.setFlags(columns, SRL, SRA, SRLW, SRAW);
    columns.set("is_w_imm", word.and(instruction.hasImmediateC()));
  }

  /** The powers are constrained in every row, so padding has those of a shift by 0. */
  static void padLeft(Columns columns) {
    powersOfLeft(columns, columns.row().constant(0));
  }

  static void padRight(Columns columns) {
    powersOfRight(columns, columns.row().constant(0));
  }

  /** The low six bits of c, or five for an operation on 32 bits. */
  private static Int amount(Columns columns, Int c, Int word) {
    Int amount = word.select(c.bits(0, 5), c.bits(0, 6));
    Int m = amount.bits(4, 2);
    columns.set("c_bits", c.split(1, 6));
    columns.set("shift_u16", IntStream.range(0, LIMBS).mapToObj(m::isEqual).toList());
    return amount;
  }

  /** v_0123 = 2^k. The other two are its partial products, which keep the degree low. */
  private static void powersOfLeft(Columns columns, Int amount) {
    columns
        .set("v_01", twoTo(amount.bits(0, 2)))
        .set("v_012", twoTo(amount.bits(0, 3)))
        .set("v_0123", twoTo(amount.bits(0, 4)));
  }

  /** Likewise for v_0123 = 2^(16 − k), which is returned. */
  private static Int powersOfRight(Columns columns, Int amount) {
    Int power = amount.constant(1 << 16).shiftRight(amount.bits(0, 4));
    columns
        .set("v_01", amount.constant(1 << 4).shiftRight(amount.bits(0, 2)))
        .set("v_012", amount.constant(1 << 8).shiftRight(amount.bits(0, 3)))
        .set("v_0123", power);
    return power;
  }

  /** limb = higher_limb · 2^cut + lower_limb. */
  private static void cutLimbs(Columns columns, Int b, Int cut) {
    Int mask = twoTo(cut).minus(1);
    columns.set("lower_limb", limbs(b).stream().map(limb -> limb.and(mask)).toList());
    columns.set("higher_limb", limbs(b).stream().map(limb -> limb.shiftRight(cut)).toList());
  }

  private static void result(Columns columns, String signColumn, Int shifted, Int word) {
    columns.set("a", limbs(word.select(shifted.signExtend(32), shifted)));
    columns.set(signColumn, word.and(shifted.bit(31)));
  }

  /** For an exponent of at most 16. */
  private static Int twoTo(Int exponent) {
    return exponent.constant(1).shiftLeft(exponent).bits(0, LIMB_BITS + 1);
  }
}
