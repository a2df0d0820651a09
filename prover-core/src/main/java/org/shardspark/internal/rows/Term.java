package org.shardspark.internal.rows;

/**
 * One step of a {@link Formulas}. Its operands are the indexes of earlier terms, or {@link #NONE}.
 */
public record Term(Operation operation, int a, int b, int c, long n) {
  public static final int NONE = -1;

  /** The n of {@link Operation#BITS}. */
  public static long bitField(int offset, int width) {
    return offset | ((long) width << Byte.SIZE);
  }

  public static int offset(long bitField) {
    return (int) bitField & 0xff;
  }

  public static int width(long bitField) {
    return (int) bitField >> Byte.SIZE;
  }

  /** For a width from 1 to 64. */
  public static long mask(int width) {
    return -1L >>> -width;
  }

  public int operand(int position) {
    return position == 0 ? a : position == 1 ? b : c;
  }
}
