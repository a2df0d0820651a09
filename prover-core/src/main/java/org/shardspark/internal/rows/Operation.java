package org.shardspark.internal.rows;

import org.shardspark.internal.field.Field;

/**
 * What a {@link Term} does with its operands a, b and c, and with its own number n. Every value is
 * an unsigned 64-bit integer, and a field element is one below p. Every operation is defined for
 * all operands, since a selection computes the side that it drops too.
 */
public enum Operation {
  /** n. */
  CONSTANT(0),
  /** The row's number in its table. */
  ROW(0),
  /** Word n of the row's record. */
  WORD(0),
  /** Word a of the row's record. Like the next two, it gives 0 beyond the end. */
  RECORD(1),
  /** Word a of the program's shared table n. */
  SHARED(1),
  /** Word a of the program's list of constants n. */
  LISTED(1),
  /** The low {@link Term#width} bits of a / 2^{@link Term#offset}. */
  BITS(1),
  ADD(2),
  SUBTRACT(2),
  MULTIPLY(2),
  MULTIPLY_HIGH(2),
  /** a·b + c, which only the compiler makes. */
  MULTIPLY_ADD(3),
  /** Σ a_i·b_i over the eight bytes, plus c. */
  DOT_BYTES(3),
  /** All ones if b is 0. */
  DIVIDE(2),
  AND(2),
  OR(2),
  XOR(2),
  /** Shifts are by b mod 64. */
  SHIFT_LEFT(2),
  SHIFT_RIGHT(2),
  SHIFT_RIGHT_SIGNED(2),
  EQUAL(2),
  BELOW(2),
  /** b, or c if a is 0. */
  SELECT(3),
  /** a mod p. */
  REDUCE(1),
  FIELD_ADD(2),
  FIELD_SUBTRACT(2),
  FIELD_MULTIPLY(2),
  /** 0 if a is 0. */
  FIELD_INVERSE(1),
  /** Puts {@link #BITS} of a into a column. Only the compiler makes it. */
  STORE(1);

  private final int arity;

  Operation(int arity) {
    this.arity = arity;
  }

  public int arity() {
    return arity;
  }

  public boolean commutes() {
    return switch (this) {
      case ADD, MULTIPLY, MULTIPLY_HIGH, AND, OR, XOR, EQUAL, FIELD_ADD, FIELD_MULTIPLY -> true;
      default -> false;
    };
  }

  /** The meaning of an operation that needs nothing but its operands. */
  public long apply(Field field, long a, long b, long c, long n) {
    return switch (this) {
      case CONSTANT -> n;
      case ROW, WORD, RECORD, SHARED, LISTED, STORE ->
          throw new IllegalStateException(this + " needs a row");
      case BITS -> (a >>> Term.offset(n)) & Term.mask(Term.width(n));
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case MULTIPLY_HIGH -> Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
      case MULTIPLY_ADD -> a * b + c;
      case DOT_BYTES -> dotBytes(a, b) + c;
      case DIVIDE -> b == 0 ? -1 : a >= 0 && b > 0 ? a / b : Long.divideUnsigned(a, b);
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHIFT_LEFT -> a << b;
      case SHIFT_RIGHT -> a >>> b;
      case SHIFT_RIGHT_SIGNED -> a >> b;
      case EQUAL -> a == b ? 1 : 0;
      case BELOW -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      case SELECT -> a != 0 ? b : c;
      case REDUCE -> field.reduce(field.shrink(a));
      case FIELD_ADD -> field.add((int) a, (int) b);
      case FIELD_SUBTRACT -> field.subtract((int) a, (int) b);
      case FIELD_MULTIPLY -> field.multiply((int) a, (int) b);
      case FIELD_INVERSE -> a == 0 ? 0 : field.inverse((int) a);
    };
  }

  private static long dotBytes(long a, long b) {
    long sum = 0;
    for (int bit = 0; bit < Long.SIZE; bit += Byte.SIZE) {
      sum += ((a >>> bit) & 0xff) * ((b >>> bit) & 0xff);
    }
    return sum;
  }
}
