package org.shardspark.internal.field;

import java.io.Serializable;
import java.util.Objects;

/** An element c0 + c1·X + c2·X² + c3·X³ of F[X] / (X⁴ − w). Coefficients are canonical. */
public record Ext(Field field, int c0, int c1, int c2, int c3) implements Serializable {
  public static final int DEGREE = 4;

  /** first, first·ratio, first·ratio², … */
  public static Ext[] progression(Ext first, Ext ratio, int count) {
    Ext[] terms = new Ext[count];
    for (int i = 0; i < count; i++) {
      terms[i] = i == 0 ? first : terms[i - 1].times(ratio);
    }
    return terms;
  }

  public int coefficient(int index) {
    return switch (Objects.checkIndex(index, DEGREE)) {
      case 0 -> c0;
      case 1 -> c1;
      case 2 -> c2;
      default -> c3;
    };
  }

  public boolean isZero() {
    return (c0 | c1 | c2 | c3) == 0;
  }

  public Ext plus(Ext b) {
    return new Ext(
        field, field.add(c0, b.c0), field.add(c1, b.c1), field.add(c2, b.c2), field.add(c3, b.c3));
  }

  public Ext minus(Ext b) {
    return new Ext(
        field,
        field.subtract(c0, b.c0),
        field.subtract(c1, b.c1),
        field.subtract(c2, b.c2),
        field.subtract(c3, b.c3));
  }

  public Ext negate() {
    return field.zero().minus(this);
  }

  public Ext times(int base) {
    return new Ext(
        field,
        field.multiply(c0, base),
        field.multiply(c1, base),
        field.multiply(c2, base),
        field.multiply(c3, base));
  }

  public Ext times(Ext b) {
    // Each sum is below 2^64: up to four products, or fewer and w/16 times the others.
    long a0 = c0;
    long a1 = c1;
    long a2 = c2;
    long a3 = c3;
    return new Ext(
        field,
        reduce(a0 * b.c0 + wrap(a1 * b.c3 + a2 * b.c2 + a3 * b.c1)),
        reduce(a0 * b.c1 + a1 * b.c0 + wrap(a2 * b.c3 + a3 * b.c2)),
        reduce(a0 * b.c2 + a1 * b.c1 + a2 * b.c0 + wrap(a3 * b.c3)),
        reduce(a0 * b.c3 + a1 * b.c2 + a2 * b.c1 + a3 * b.c0));
  }

  /** This to the power of 2^log. */
  public Ext squared(int log) {
    return log == 0 ? this : times(this).squared(log - 1);
  }

  /** 1 − this. */
  public Ext complement() {
    return field.one().minus(this);
  }

  /** The value at this point of the line through (0, atZero) and (1, atOne). */
  public Ext interpolate(Ext atZero, Ext atOne) {
    return atZero.plus(times(atOne.minus(atZero)));
  }

  /** The value at 2 of the line through (0, this) and (1, atOne). */
  public Ext reflect(Ext atOne) {
    return atOne.plus(atOne.minus(this));
  }

  /** Throws {@link ArithmeticException} for zero. */
  public Ext inverse() {
    // a(X)·a(−X) has only even powers, and its product with its own conjugate is a base element.
    Ext conjugate = new Ext(field, c0, field.negate(c1), c2, field.negate(c3));
    Ext even = times(conjugate);
    Ext evenConjugate = new Ext(field, even.c0, 0, field.negate(even.c2), 0);
    int norm = even.times(evenConjugate).c0;
    return conjugate.times(evenConjugate).times(field.inverse(norm));
  }

  private long wrap(long products) {
    return field.w() * field.shrink(products);
  }

  private int reduce(long unsigned) {
    return field.reduce(field.shrink(unsigned));
  }
}
