package org.shardspark.internal.field;

import static org.shardspark.internal.field.KoalaBear.reduce;
import static org.shardspark.internal.field.KoalaBear.shrink;

import java.io.Serializable;
import java.util.Objects;

/** An element c0 + c1·X + c2·X² + c3·X³ of KoalaBear[X] / (X⁴ − 3). Coefficients are canonical. */
public record Ext(int c0, int c1, int c2, int c3) implements Serializable {
  public static final int DEGREE = 4;

  /** The value of X⁴. */
  public static final int W = 3;

  public static final Ext ZERO = of(0);
  public static final Ext ONE = of(1);

  public static Ext of(int base) {
    return new Ext(base, 0, 0, 0);
  }

  public static Ext read(int[] words, int offset) {
    return new Ext(words[offset], words[offset + 1], words[offset + 2], words[offset + 3]);
  }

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
        KoalaBear.add(c0, b.c0),
        KoalaBear.add(c1, b.c1),
        KoalaBear.add(c2, b.c2),
        KoalaBear.add(c3, b.c3));
  }

  public Ext minus(Ext b) {
    return new Ext(
        KoalaBear.subtract(c0, b.c0),
        KoalaBear.subtract(c1, b.c1),
        KoalaBear.subtract(c2, b.c2),
        KoalaBear.subtract(c3, b.c3));
  }

  public Ext negate() {
    return ZERO.minus(this);
  }

  public Ext times(int base) {
    return new Ext(
        KoalaBear.multiply(c0, base),
        KoalaBear.multiply(c1, base),
        KoalaBear.multiply(c2, base),
        KoalaBear.multiply(c3, base));
  }

  public Ext times(Ext b) {
    // Four products of canonical values sum to less than 2^64.
    long a0 = c0;
    long a1 = c1;
    long a2 = c2;
    long a3 = c3;
    return new Ext(
        reduce(a0 * b.c0 + W * shrink(a1 * b.c3 + a2 * b.c2 + a3 * b.c1)),
        reduce(shrink(a0 * b.c1 + a1 * b.c0) + W * shrink(a2 * b.c3 + a3 * b.c2)),
        reduce(shrink(a0 * b.c2 + a1 * b.c1 + a2 * b.c0) + W * shrink(a3 * b.c3)),
        reduce(shrink(a0 * b.c3 + a1 * b.c2 + a2 * b.c1 + a3 * b.c0)));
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
    Ext conjugate = new Ext(c0, KoalaBear.negate(c1), c2, KoalaBear.negate(c3));
    Ext even = times(conjugate);
    Ext evenConjugate = new Ext(even.c0, 0, KoalaBear.negate(even.c2), 0);
    int norm = even.times(evenConjugate).c0;
    return conjugate.times(evenConjugate).times(KoalaBear.inverse(norm));
  }
}
