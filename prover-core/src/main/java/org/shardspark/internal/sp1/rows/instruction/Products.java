package org.shardspark.internal.sp1.rows.instruction;

import static org.shardspark.internal.sp1.rows.gadget.Words.LIMB_BITS;
import static org.shardspark.internal.sp1.rows.gadget.Words.bytes;
import static org.shardspark.internal.sp1.rows.gadget.Words.limbs;
import static org.shardspark.internal.sp1.rows.gadget.Words.lowBytes;
import static org.shardspark.internal.sp1.rows.record.Opcode.MUL;
import static org.shardspark.internal.sp1.rows.record.Opcode.MULH;
import static org.shardspark.internal.sp1.rows.record.Opcode.MULHSU;
import static org.shardspark.internal.sp1.rows.record.Opcode.MULHU;
import static org.shardspark.internal.sp1.rows.record.Opcode.MULW;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.sp1.rows.gadget.Instruction;

/** Multiplication, byte by byte, of operands that are extended to 128 bits. */
final class Products {
  private static final int PRODUCT_BYTES = 16;

  /** A word, and a flag that says whether its top bit is a sign. */
  record Factor(Int value, Int signed) {
    static Factor unsigned(Int value) {
      return new Factor(value, value.constant(0));
    }

    Int negative() {
      return signed.and(value.sign());
    }

    Int extendedByte(int index) {
      return index < Long.BYTES ? bytes(value).get(index) : negative().times(0xff);
    }
  }

  private Products() {}

  static void multiply(Columns columns, Instruction instruction) {
    Factor b = new Factor(instruction.b(), instruction.is(MULH, MULHSU));
    Factor c = new Factor(instruction.c(), instruction.is(MULH));
    Int low = b.value().times(c.value());
    Int word = instruction.is(MULW);
    Int upper = instruction.is(MULH, MULHSU, MULHU);
    columns.set("a", limbs(upper.select(upperHalf(b, c), word.select(low.signExtend(32), low))));
    longhand(columns.in("mul_operation"), b, c);
    columns.set("mul_operation.product_msb.msb", word.and(low.bit(31)));
    instruction.setFlags(columns, MUL, MULH, MULHU, MULHSU, MULW);
  }

  /** A negative factor is its unsigned value − 2^64, which takes the other off the upper half. */
  static Int upperHalf(Factor b, Factor c) {
    return b.value()
        .timesHigh(c.value())
        .minus(b.negative().select(c.value(), 0))
        .minus(c.negative().select(b.value(), 0));
  }

  /** product[k] + 256 · carry[k] = carry[k − 1] + Σ b[i] · c[k − i]. */
  static void longhand(Columns columns, Factor b, Factor c) {
    List<Int> product = new ArrayList<>();
    List<Int> carries = new ArrayList<>();
    Int carry = columns.row().constant(0);
    for (int k = 0; k < PRODUCT_BYTES; k++) {
      Int sum = carry;
      for (int i = 0; i <= k; i++) {
        sum = b.extendedByte(i).times(c.extendedByte(k - i)).plus(sum);
      }
      carry = sum.bits(Byte.SIZE, LIMB_BITS);
      product.add(sum.bits(0, Byte.SIZE));
      carries.add(carry);
    }
    columns.set("product", product).set("carry", carries);
    factor(columns, "b", b);
    factor(columns, "c", c);
  }

  private static void factor(Columns columns, String name, Factor factor) {
    columns
        .set(name + "_lower_byte.low_bytes", lowBytes(factor.value()))
        .set(name + "_msb", factor.value().sign())
        .set(name + "_sign_extend", factor.negative());
  }
}
