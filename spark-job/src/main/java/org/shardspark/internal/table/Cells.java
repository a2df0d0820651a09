package org.shardspark.internal.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.field.Field;

/**
 * The one rule for cells of every type: a cell is read if it can stand for only one whole number.
 * Anything else is a {@link BadCell}.
 */
public final class Cells {
  /** From these on, two whole numbers round to the same double, or the same float. */
  private static final double EXACT_DOUBLES = 0x1p53;

  private static final double EXACT_FLOATS = 0x1p24;

  private Cells() {}

  public static long of(@Nullable Object cell) {
    if (cell == null) {
      throw empty();
    } else if (cell instanceof Long
        || cell instanceof Integer
        || cell instanceof Short
        || cell instanceof Byte) {
      return ((Number) cell).longValue();
    } else if (cell instanceof String text) {
      return TextCells.read(text);
    } else if (cell instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (cell instanceof Double number) {
      return ofDouble(number);
    } else if (cell instanceof Float number) {
      return ofFloat(number);
    } else if (cell instanceof BigDecimal number) {
      return ofDecimal(number);
    } else if (cell instanceof BigInteger number) {
      return ofDecimal(new BigDecimal(number));
    }
    throw wrongType(cell.getClass().getSimpleName());
  }

  /** A negative number counts back from the prime. */
  public static int element(Field field, long value) {
    if (value >= field.p() || value <= -field.p()) {
      throw pastModulus(value, field.p());
    }
    return (int) (value < 0 ? value + field.p() : value);
  }

  /** The same for a prime of any size, which text and decimals can reach. */
  public static BigInteger element(BigInteger prime, @Nullable Object cell) {
    BigDecimal number =
        cell instanceof String text
            ? TextCells.readSpelling(text)
            : cell instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(of(cell));
    if (number.stripTrailingZeros().scale() > 0) {
      throw fraction(number);
    }
    BigInteger value = number.toBigInteger();
    if (value.abs().compareTo(prime) >= 0) {
      throw pastModulus(value, prime);
    }
    return value.mod(prime);
  }

  static long ofDouble(double number) {
    return ofFloating(number, EXACT_DOUBLES, "a double");
  }

  static long ofFloat(float number) {
    return ofFloating(number, EXACT_FLOATS, "a float");
  }

  static long ofUnsigned(long bits) {
    if (bits < 0) {
      throw tooLarge(Long.toUnsignedString(bits));
    }
    return bits;
  }

  static long ofDecimal(BigDecimal number) {
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      throw number.stripTrailingZeros().scale() > 0 ? fraction(number) : tooLarge(number);
    }
  }

  static BadCell empty() {
    return new BadCell("the cell is empty. Write 0 if that is meant.");
  }

  static BadCell wrongType(Object type) {
    return new BadCell("the cell is of type %s. Make it a whole number.".formatted(type));
  }

  private static long ofFloating(double number, double exactBelow, String type) {
    if (Double.isNaN(number)) {
      throw new BadCell("the cell is NaN, or empty. Write 0 if that is meant.");
    }
    if (Math.abs(number) >= exactBelow) {
      throw new BadCell(
          "%s is too large for %s, so it may have been rounded. Keep the column as integers."
              .formatted(number, type));
    }
    if (number != Math.rint(number)) {
      throw fraction(number);
    }
    return (long) number;
  }

  private static BadCell pastModulus(Number value, Number prime) {
    return new BadCell(
        "%s is past the modulus, %s. Reduce it if that is meant, or split it into limbs."
            .formatted(value, prime));
  }

  private static BadCell fraction(Object number) {
    return new BadCell(number + " is a fraction. Scale the column to whole numbers.");
  }

  private static BadCell tooLarge(Object number) {
    return new BadCell(number + " is past 2^63, and so past the modulus. Split it into limbs.");
  }
}
