package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.openvm.rows.Step.bytes;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;

/** The chips that compute a register from two others, or from one and an immediate. */
final class Arithmetic {
  private static final int SHIFT_BITS = 5;

  private Arithmetic() {}

  static void baseAlu(Step step) {
    Int x = step.first;
    Int y = step.second;
    withImmediate(step);
    step.flags("add", "sub", "xor", "or", "and");
    Int result = step.opcode.choose(List.of(x.plus(y), x.minus(y), x.xor(y), x.or(y), x.and(y)));
    step.columns.set("a", bytes(result));
  }

  static void lessThan(Step step) {
    withImmediate(step);
    step.flags("slt", "sltu");
    step.columns.set("cmp_result", Comparison.fill(step, step.opcode.isZero(), "b", "c"));
  }

  static void shift(Step step) {
    withImmediate(step);
    step.flags("sll", "srl", "sra");
    Int isLeft = step.opcode.isZero();
    Int sign = step.opcode.isEqual(2).and(step.first.bit(Integer.SIZE - 1));
    Int amount = step.second.bits(0, SHIFT_BITS);
    Int bits = amount.bits(0, 3);
    Int power = step.row.constant(1).shiftLeft(bits);
    Int result =
        isLeft.select(step.first.shiftLeft(amount), widen(step.first, sign).shiftRight(amount));
    UnaryOperator<Int> leaving =
        limb -> isLeft.select(limb.shiftLeft(bits).shiftRight(Byte.SIZE), limb.and(power.minus(1)));
    step.columns
        .set("a", bytes(result))
        .set("bit_multiplier_left", isLeft.select(power, 0))
        .set("bit_multiplier_right", isLeft.select(0, power))
        .set("b_sign", sign)
        .set("bit_shift_marker", power.split(1, Byte.SIZE))
        .set("limb_shift_marker", markers(amount.shiftRight(3)))
        .set("bit_shift_carry", bytes(step.first).stream().map(leaving).toList());
  }

  static void multiplication(Step step) {
    withRegisters(step);
    step.columns.set("a", bytes(step.first.times(step.second))).set("is_valid", 1);
  }

  static void multiplicationHigh(Step step) {
    withRegisters(step);
    step.flags("mulh", "mulhsu", "mulhu");
    Int firstSign = step.opcode.isBelow(2).and(step.first.bit(Integer.SIZE - 1));
    Int secondSign = step.opcode.isZero().and(step.second.bit(Integer.SIZE - 1));
    Int product = widen(step.first, firstSign).times(widen(step.second, secondSign));
    step.columns
        .set("a", bytes(product.shiftRight(Integer.SIZE)))
        .set("a_mul", bytes(product))
        .set("b_ext", firstSign.select(0xff, 0))
        .set("c_ext", secondSign.select(0xff, 0));
  }

  private static Int widen(Int word, Int isNegative) {
    return word.minus(isNegative.shiftLeft(Integer.SIZE));
  }

  private static List<Int> markers(Int limb) {
    return IntStream.range(0, Integer.BYTES).mapToObj(limb::isEqual).toList();
  }

  /** The second operand is a register if e is 1. */
  private static void withImmediate(Step step) {
    step.columns.set("rs2", step.c).set("rs2_as", step.e);
    operands(step, step.e);
  }

  private static void withRegisters(Step step) {
    step.columns.set("rs2_ptr", step.c);
    operands(step, step.row.constant(1));
  }

  private static void operands(Step step, Int readsSecond) {
    Columns columns = step.columns;
    step.state(columns);
    columns.set("rd_ptr", step.a).set("rs1_ptr", step.b);
    step.read(columns.in("reads_aux", 0), 0);
    step.access(columns.in("reads_aux", 1).in("base"), 1, readsSecond);
    step.write(columns.in("writes_aux"), 2, step.row.constant(1));
    columns.set("b", bytes(step.first)).set("c", bytes(step.second));
  }
}
