package org.shardspark.internal.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@link Cells} for text, as programs and spreadsheets write numbers in any locale. */
final class TextCells {
  private static final int MAX_LENGTH = 200;

  /** So many digits cannot overflow. */
  private static final int SAFE_DIGITS = 18;

  private static final Pattern SPACE = Pattern.compile("[\\h\\v]");
  private static final Pattern HEXADECIMAL = Pattern.compile("([+-]?)0[xX](\\p{XDigit}+)");
  private static final Pattern AMBIGUOUS = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  /** Thousands with one separator throughout, and then perhaps decimals after another. */
  private static final Pattern GROUPED =
      Pattern.compile("[+-]?[1-9]\\d{0,2}([., '’])\\d{3}(\\1\\d{3})*((?!\\1)[.,]\\d+)?");

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+[.,]?\\d*|[.,]\\d+)([eE][+-]?\\d{1,3})?");

  private TextCells() {}

  static long read(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    boolean plain = text.length() > start && text.length() <= SAFE_DIGITS;
    for (int i = start; plain && i < text.length(); i++) {
      plain = text.charAt(i) >= '0' && text.charAt(i) <= '9';
    }
    return plain ? Long.parseLong(text) : Cells.ofDecimal(readSpelling(text));
  }

  static BigDecimal readSpelling(String cell) {
    String text = SPACE.matcher(cell).replaceAll(" ").strip().replace('−', '-');
    if (text.isEmpty()) {
      throw Cells.empty();
    }
    if (text.length() > MAX_LENGTH) {
      throw noNumber(cell);
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return text.equalsIgnoreCase("true") ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    Matcher hexadecimal = HEXADECIMAL.matcher(text);
    if (hexadecimal.matches()) {
      return new BigDecimal(new BigInteger(hexadecimal.group(1) + hexadecimal.group(2), 16));
    }
    if (AMBIGUOUS.matcher(text).matches()) {
      throw new BadCell(
          "%s is ambiguous: it has a thousands separator, or is a fraction. Write digits alone."
              .formatted(Header.quote(cell)));
    }
    Matcher grouped = GROUPED.matcher(text);
    return readDecimal(grouped.matches() ? text.replace(grouped.group(1), "") : text, cell);
  }

  /** A negative scale means that the exponent stands in for the last digits. */
  private static BigDecimal readDecimal(String text, String cell) {
    if (!DECIMAL.matcher(text).matches()) {
      throw noNumber(cell);
    }
    BigDecimal number = new BigDecimal(text.replace(',', '.'));
    if (number.scale() < 0) {
      throw new BadCell(
          "%s is in exponent form, and may have been rounded. Write it with all its digits."
              .formatted(Header.quote(cell)));
    }
    return number;
  }

  private static BadCell noNumber(String cell) {
    return new BadCell(
        Header.quote(cell) + " is no number. Write a whole one, such as 12, -12 or 0xc.");
  }
}
