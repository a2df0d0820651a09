package org.shardspark.internal.cpu.rows;

import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Operation;
import org.shardspark.internal.rows.Term;
import org.shardspark.internal.rows.compiler.Step;

/** Arithmetic over a tile. Each common operation has a loop of its own, with no branch in it. */
final class TileLoops {
  private TileLoops() {}

  static void run(Field field, Step step, long[] out, long[] a, long[] b, long[] c, int count) {
    switch (step.operation()) {
      case BITS -> bits(out, a, Term.offset(step.n()), Term.mask(Term.width(step.n())), count);
      case ADD -> add(out, a, b, count);
      case SUBTRACT -> subtract(out, a, b, count);
      case MULTIPLY_ADD -> multiplyAdd(out, a, b, c, count);
      case MULTIPLY -> multiply(out, a, b, count);
      case AND -> and(out, a, b, count);
      case OR -> or(out, a, b, count);
      case XOR -> xor(out, a, b, count);
      case SHIFT_LEFT -> shiftLeft(out, a, b, count);
      case EQUAL -> equal(out, a, b, count);
      case BELOW -> below(out, a, b, count);
      case SELECT -> select(out, a, b, c, count);
      default -> other(field, step.operation(), out, a, b, c, count);
    }
  }

  private static void bits(long[] out, long[] a, int offset, long mask, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (a[i] >>> offset) & mask;
    }
  }

  private static void add(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] + b[i];
    }
  }

  private static void subtract(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] - b[i];
    }
  }

  private static void multiplyAdd(long[] out, long[] a, long[] b, long[] c, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * b[i] + c[i];
    }
  }

  private static void multiply(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] * b[i];
    }
  }

  private static void and(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] & b[i];
    }
  }

  private static void or(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] | b[i];
    }
  }

  private static void xor(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] ^ b[i];
    }
  }

  private static void shiftLeft(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = a[i] << b[i];
    }
  }

  /** Of x and −x, one is negative unless x is 0. */
  private static void equal(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = (((a[i] - b[i]) | (b[i] - a[i])) >>> (Long.SIZE - 1)) ^ 1;
    }
  }

  /** The borrow of a − b. */
  private static void below(long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = ((~a[i] & b[i]) | (~(a[i] ^ b[i]) & (a[i] - b[i]))) >>> (Long.SIZE - 1);
    }
  }

  private static void select(long[] out, long[] a, long[] b, long[] c, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = c[i] ^ ((b[i] ^ c[i]) & ((a[i] | -a[i]) >> (Long.SIZE - 1)));
    }
  }

  private static void other(
      Field field, Operation operation, long[] out, long[] a, long[] b, long[] c, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = operation.apply(field, a[i], b[i], c[i], 0);
    }
  }
}
