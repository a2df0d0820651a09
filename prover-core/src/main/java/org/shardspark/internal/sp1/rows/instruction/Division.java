package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.record.Opcode.DIV;
import static org.shardspark.internal.sp1.rows.record.Opcode.DIVU;
import static org.shardspark.internal.sp1.rows.record.Opcode.DIVUW;
import static org.shardspark.internal.sp1.rows.record.Opcode.DIVW;
import static org.shardspark.internal.sp1.rows.record.Opcode.REM;
import static org.shardspark.internal.sp1.rows.record.Opcode.REMU;
import static org.shardspark.internal.sp1.rows.record.Opcode.REMUW;
import static org.shardspark.internal.sp1.rows.record.Opcode.REMW;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Comparisons;
import org.shardspark.internal.sp1.rows.gadget.Instruction;
import org.shardspark.internal.sp1.rows.instruction.Products.Factor;

/**
 * Quotients and remainders. A row shows that b = c · quotient + remainder over 128 bits, with
 * |remainder| &lt; |c|. Division by 0 and the one signed overflow have constraints of their own.
 */
final class Division {
  private final Columns columns;
  private final Int signed;

  /** Whether the operands are the low 32 bits of their registers. */
  private final Int word;

  private final Int b;
  private final Int c;

  private Division(Columns columns, Instruction instruction) {
    this.columns = columns;
    this.signed = instruction.is(DIV, REM, DIVW, REMW);
    this.word = instruction.is(DIVW, REMW, DIVUW, REMUW);
    this.b = asOperand(instruction.b());
    this.c = asOperand(instruction.c());
  }

  static void divide(Columns columns, Instruction instruction) {
    instruction.setFlags(columns, DIV, DIVU, REM, REMU, DIVW, DIVUW, REMW, REMUW);
    new Division(columns, instruction).fill(instruction.is(REM, REMU, REMW, REMUW));
  }

  /** Every row must have an opcode, so padding is the unsigned division of 0 by 1. */
  static void pad(Columns columns) {
    Int one = columns.row().constant(1);
    Stream.of("adapter.op_c_memory.prev_value", "c", "abs_c", "max_abs_c_or_1")
        .forEach(name -> columns.set(name, limbs(one)));
    columns.set("is_divu", one).set("b_not_neg_not_overflow", one);
    Comparisons.isZeroWord(columns.in("is_c_0"), one);
  }

  private void fill(Int wantsRemainder) {
    Int unsigned = magnitude(b).dividedBy(magnitude(c));
    Int negated = negative(b).xor(negative(c)).and(c.isNonZero());
    Int quotient = negated.select(unsigned.negated(), unsigned);
    Int remainder = b.minus(c.times(quotient));
    columns
        .set("is_real", 1)
        .set("is_real_not_word", word.isZero())
        .set("a", limbs(asResult(wantsRemainder.select(remainder, quotient))))
        .set("b", limbs(b))
        .set("c", limbs(c))
        .set("quotient", limbs(asResult(quotient)))
        .set("quotient_comp", limbs(asOperand(quotient)))
        .set("quot_msb.msb", word.and(quotient.bit(31)))
        .set("remainder", limbs(asResult(remainder)))
        .set("remainder_comp", limbs(remainder));
    sign("b", b);
    sign("c", c);
    sign("rem", remainder);
    overflow();
    identity(asOperand(quotient), remainder);
    bound(remainder);
  }

  private void sign(String name, Int value) {
    columns.set(name + "_msb.msb", asResult(value).sign()).set(name + "_neg", negative(value));
  }

  /** The least integer divided by −1, both at the operation's width. */
  private void overflow() {
    Int mask = word.select(0xffff_ffffL, -1);
    Int least = word.select(1L << 31, Long.MIN_VALUE);
    Int overflow =
        Comparisons.isEqualWord(columns.in("is_overflow_b"), b.and(mask), least)
            .and(Comparisons.isEqualWord(columns.in("is_overflow_c"), c.and(mask), mask))
            .and(signed);
    columns
        .set("is_overflow", overflow)
        .set("b_neg_not_overflow", overflow.select(0, negative(b)))
        .set("b_not_neg_not_overflow", overflow.select(0, negative(b).isZero()));
  }

  /** The eight limbs of c · quotient, and the carries of adding the remainder to them. */
  private void identity(Int quotient, Int remainder) {
    Products.longhand(
        columns.in("c_times_quotient_lower"), Factor.unsigned(quotient), Factor.unsigned(c));
    // An operation on 32 bits leaves the second multiplication's columns 0.
    Products.longhand(
        columns.in("c_times_quotient_upper"),
        new Factor(word.select(0, quotient), signed),
        new Factor(word.select(0, c), signed));
    Int upper = Products.upperHalf(new Factor(quotient, signed), new Factor(c, signed));
    List<Int> product = eightLimbs(c.times(quotient), upper);
    List<Int> addend = eightLimbs(remainder, negative(remainder).negated());
    List<Int> carries = new ArrayList<>();
    Int carry = c.constant(0);
    for (int i = 0; i < product.size(); i++) {
      carry = product.get(i).plus(addend.get(i)).plus(carry).bit(LIMB_BITS);
      carries.add(carry);
    }
    columns.set("c_times_quotient", product).set("carry", carries);
  }

  /** |remainder| &lt; |c|, unless c is 0. The sums x + |x| that check a negation are 0. */
  private void bound(Int remainder) {
    Int byZero = Comparisons.isZeroWord(columns.in("is_c_0"), c);
    columns
        .set("abs_c", limbs(magnitude(c)))
        .set("abs_c_alu_event", negative(c))
        .set("abs_remainder", limbs(magnitude(remainder)))
        .set("abs_rem_alu_event", negative(remainder))
        .set("max_abs_c_or_1", limbs(byZero.select(1, magnitude(c))))
        .set("remainder_check_multiplicity", byZero.isZero());
    Comparisons.isBelow(
        columns.in("remainder_lt_operation"), byZero.select(0, magnitude(remainder)), magnitude(c));
  }

  /** An operand of 32 bits is extended by its sign only if the operation is signed. */
  private Int asOperand(Int value) {
    return word.select(signed.select(value.signExtend(32), value.bits(0, 32)), value);
  }

  /** A result of 32 bits always is. */
  private Int asResult(Int value) {
    return word.select(value.signExtend(32), value);
  }

  private Int negative(Int value) {
    return signed.and(value.sign());
  }

  private Int magnitude(Int value) {
    return negative(value).select(value.negated(), value);
  }

  private static List<Int> eightLimbs(Int lower, Int upper) {
    return Stream.concat(limbs(lower).stream(), limbs(upper).stream()).toList();
  }
}
