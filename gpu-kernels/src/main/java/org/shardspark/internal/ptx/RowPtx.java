package org.shardspark.internal.ptx;

import java.util.List;
import org.shardspark.internal.cuda.Montgomery;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Term;
import org.shardspark.internal.rows.compiler.Step;

/** Writes a piece of a row program for {@code row_compiled.frame.cu}. Values have 64 bits. */
public final class RowPtx {
  /** A table's address, and then its length. */
  private static final int TABLE_BYTES = 2 * Long.BYTES;

  private final Listing out = new Listing();
  private final Field field;
  private final FieldPtx arithmetic;
  private final String[] registers = new String[Step.MAX_REGISTERS];

  private RowPtx(Field field) {
    this.field = field;
    this.arithmetic = new FieldPtx(field, out);
  }

  public static String of(Field field, List<Step> steps) {
    RowPtx piece = new RowPtx(field);
    steps.forEach(piece::write);
    return piece.out.text();
  }

  private void write(Step step) {
    String a = operand(step, 0, step.a());
    String b = operand(step, 1, step.b());
    String c = operand(step, 2, step.c());
    String value =
        switch (step.operation()) {
          case CONSTANT -> constant(step.immediate());
          case ROW -> widen("row");
          case WORD -> load("words", Long.BYTES * step.immediate());
          case RECORD -> loadWithin("record", widen("record_words"), a);
          case SHARED, LISTED -> loadShared((long) TABLE_BYTES * step.n(), a);
          case BITS -> bits(a, step.n());
          case ADD -> out.address("add.u64", a, b);
          case SUBTRACT -> out.address("sub.u64", a, b);
          case MULTIPLY -> out.address("mul.lo.u64", a, b);
          case MULTIPLY_HIGH -> out.address("mul.hi.u64", a, b);
          case MULTIPLY_ADD -> out.address("mad.lo.u64", a, b, c);
          case DOT_BYTES -> out.address("add.u64", widen(dotBytes(a, b)), c);
          case DIVIDE -> select(b, out.address("div.u64", a, b), "-1");
          case AND -> out.address("and.b64", a, b);
          case OR -> out.address("or.b64", a, b);
          case XOR -> out.address("xor.b64", a, b);
          case SHIFT_LEFT -> shift("shl.b64", a, b);
          case SHIFT_RIGHT -> shift("shr.u64", a, b);
          case SHIFT_RIGHT_SIGNED -> shift("shr.s64", a, b);
          case EQUAL -> out.address("selp.b64", 1, 0, out.predicate("setp.eq.u64", a, b));
          case BELOW -> out.address("selp.b64", 1, 0, out.predicate("setp.lt.u64", a, b));
          case SELECT -> select(a, b, c);
          case REDUCE ->
              widen(arithmetic.add(montgomery(high(a)), product(low(a), arithmetic.constant(1))));
          case FIELD_ADD -> widen(arithmetic.add(low(a), low(b)));
          case FIELD_SUBTRACT -> widen(arithmetic.subtract(low(a), low(b)));
          case FIELD_MULTIPLY -> widen(product(montgomery(low(a)), low(b)));
          case FIELD_INVERSE -> widen(inverse(low(a)));
          case STORE -> store(step.target(), low(bits(a, step.n())), Term.width(step.n()));
        };
    if (!value.isEmpty()) {
      registers[step.target()] = value;
    }
  }

  private String operand(Step step, int position, int register) {
    if (position >= step.operation().arity()) {
      return "";
    }
    return register == Step.IMMEDIATE ? constant(step.immediate()) : registers[register];
  }

  private String store(int column, String canonical, int width) {
    String cell =
        width == 1
            ? out.word("mul.lo.u32", canonical, arithmetic.constant(1))
            : montgomery(canonical);
    String address = out.address("mad.wide.u32", "height", column * Integer.BYTES, "cells");
    out.write("st.global.u32", "[" + address + "]", cell);
    return "";
  }

  private String loadShared(long offset, String index) {
    return loadWithin(load("tables", offset), load("tables", offset + Long.BYTES), index);
  }

  private String loadWithin(String start, String length, String index) {
    String address = out.address("mad.lo.u64", index, Long.BYTES, start);
    String within = out.predicate("setp.lt.u64", index, length);
    return out.write("@" + within + " ld.global.nc.u64", constant(0), "[" + address + "]");
  }

  private String load(String base, long offset) {
    return out.address("ld.global.nc.u64", "[" + base + "+" + offset + "]");
  }

  private String bits(String a, int bitField) {
    String shifted = out.address("shr.u64", a, Term.offset(bitField));
    return out.address("and.b64", shifted, hexadecimal(Term.mask(Term.width(bitField))));
  }

  private String shift(String operation, String a, String amount) {
    return out.address(operation, a, out.word("and.b32", low(amount), Long.SIZE - 1));
  }

  private String select(String condition, String then, String otherwise) {
    return out.address("selp.b64", then, otherwise, out.predicate("setp.ne.u64", condition, 0));
  }

  private String dotBytes(String a, String b) {
    return out.word("dp4a.u32.u32", high(a), high(b), out.word("dp4a.u32.u32", low(a), low(b), 0));
  }

  /**
   * x^(p − 2), as a loop, since the driver's time grows with the code. The result starts as the
   * canonical 1, and stays canonical because its factors are representatives.
   */
  private String inverse(String canonical) {
    String square = montgomery(canonical);
    String result = out.word("mov.b32", 1);
    String exponent = out.word("mov.b32", field.p() - 2);
    String start = out.label();
    String odd = out.predicate("setp.ne.u32", out.word("and.b32", exponent, 1), 0);
    out.write("selp.b32", result, product(result, square), result, odd);
    out.write("mov.b32", square, product(square, square));
    out.write("shr.u32", exponent, exponent, 1);
    out.write("@" + out.predicate("setp.ne.u32", exponent, 0) + " bra.uni", start);
    return result;
  }

  /** x·R mod p, for any x of 32 bits. */
  private String montgomery(String x) {
    return product(x, arithmetic.constant(Montgomery.from(field, 1)));
  }

  /** a·b / R mod p, for b below p. */
  private String product(String a, String b) {
    FieldPtx.LazySum sum = arithmetic.new LazySum();
    sum.add(a, b);
    return sum.value();
  }

  private String constant(long value) {
    return out.address("mov.b64", hexadecimal(value));
  }

  private String widen(String word) {
    return out.address("cvt.u64.u32", word);
  }

  private String low(String a) {
    return out.word("cvt.u32.u64", a);
  }

  private String high(String a) {
    return low(out.address("shr.u64", a, Integer.SIZE));
  }

  private static String hexadecimal(long value) {
    return "0x" + Long.toHexString(value);
  }
}
