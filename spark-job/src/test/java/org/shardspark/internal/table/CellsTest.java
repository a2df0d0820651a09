package org.shardspark.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.NumberFormat;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.failure.BadInputException;

class CellsTest {
  private static final List<Locale> LOCALES =
      Stream.of("en-US", "de-DE", "fr-FR", "de-CH", "sv-SE").map(Locale::forLanguageTag).toList();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "12|12",
        "' +12\u00a0'|12",
        "007|7",
        "-12|-12",
        "−12|-12",
        "0xfF|255",
        "-0X10|-16",
        "0x1e3|483",
        "12.0|12",
        "12,00|12",
        "1234.000|1234",
        "0.000|0",
        "1.2E+01|12",
        "2.000000000000000000e+00|2",
        "1,234,567|1234567",
        "1.234,00|1234",
        "1 234|1234",
        "TRUE|1",
        "false|0",
        "-9223372036854775808|-9223372036854775808"
      })
  void textIsRead(String text, long value) {
    assertThat(Cells.of(text)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|empty",
        "' '|empty",
        "1.5|fraction",
        "0,5|fraction",
        "1e-3|fraction",
        "1,234.5|fraction",
        "1.23457E+09|exponent",
        "1e9|exponent",
        "1,234|ambiguous",
        "1.000|ambiguous",
        "-12.000|ambiguous",
        "1,23,456|no number",
        "1,234,5|no number",
        "12 34|no number",
        "NaN|no number",
        "#N/A|no number",
        "ff|no number",
        "0x|no number",
        "１２|no number",
        "2²|no number",
        "-|no number",
        "1e9999|no number",
        "9223372036854775808|past the modulus",
        "0xffffffffffffffff|past the modulus"
      })
  void textIsRefused(String text, String cause) {
    assertThatThrownBy(() -> Cells.of(text))
        .isInstanceOf(BadCell.class)
        .hasMessageContaining(cause);
  }

  @Test
  void everyTypeGivesTheSameNumber() {
    assertThat(
            Stream.of(
                (byte) 1, (short) 1, 1, 1L, 1f, 1d, true, BigInteger.ONE, new BigDecimal("1.000")))
        .allSatisfy(cell -> assertThat(Cells.of(cell)).isOne());
  }

  static Stream<Arguments> badCells() {
    return Stream.of(
        arguments(null, "empty"),
        arguments(Double.NaN, "NaN"),
        arguments(0.5, "fraction"),
        arguments(new BigDecimal("1.50"), "fraction"),
        arguments(0x1p53, "rounded"),
        arguments(0x1p24f, "rounded"),
        arguments(Double.NEGATIVE_INFINITY, "too large"),
        arguments(BigInteger.ONE.shiftLeft(64), "past the modulus"),
        arguments(LocalDate.EPOCH, "LocalDate"));
  }

  @ParameterizedTest
  @MethodSource("badCells")
  void otherTypesAreRefusedAlike(Object cell, String cause) {
    assertThatThrownBy(() -> Cells.of(cell))
        .isInstanceOf(BadCell.class)
        .hasMessageContaining(cause);
  }

  @Test
  void nothingIsReducedButASign() {
    int p = KOALA_BEAR.p();
    assertThat(Cells.element(KOALA_BEAR, p - 1)).isEqualTo(p - 1);
    assertThat(Cells.element(KOALA_BEAR, -1)).isEqualTo(p - 1);
    assertThat(Cells.element(KOALA_BEAR, 1 - p)).isOne();
    for (long past : new long[] {p, -p, 1L << 32, Long.MIN_VALUE}) {
      assertThatThrownBy(() -> Cells.element(KOALA_BEAR, past)).hasMessageContaining("modulus");
    }
  }

  @Property(seed = "1", tries = 300)
  void noLocalesNumberIsMisread(@ForAll int whole, @ForAll boolean decimals) {
    for (Locale locale : LOCALES) {
      NumberFormat format = NumberFormat.getInstance(locale);
      format.setMinimumFractionDigits(decimals ? 3 : 0);
      try {
        assertThat(Cells.of(format.format(whole))).isEqualTo(whole);
      } catch (BadCell e) {
        assertThat(e).hasMessageContaining("ambiguous");
      }
      assertThatThrownBy(() -> Cells.of(format.format(whole + 0.125))).isInstanceOf(BadCell.class);
    }
  }

  @Property(seed = "2", tries = 3000)
  void anyTextIsANumberOrOneLine(
      @ForAll
          @StringLength(max = 12)
          @Chars({'0', '1', '9', '-', '+', '.', ',', 'e', 'x', ' ', '\'', '\n'})
          String text) {
    try {
      assertThat(Cells.of(" " + text)).isEqualTo(Cells.of(text));
    } catch (BadCell e) {
      assertThat(e.getMessage()).hasLineCount(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "|i1, 01ff, -1",
    "|u1, 01ff, 255",
    "<i2, 0100feff, -2",
    ">u2, 0001fffe, 65534",
    ">i4, 00000001fffffffd, -3",
    "<u4, 01000000ffffffff, 4294967295",
    "<i8, 0100000000000000fcffffffffffffff, -4",
    ">u8, 00000000000000010000000100000000, 4294967296",
    ">f4, 3f800000c0a00000, -5",
    ">f8, 3ff00000000000004018000000000000, 6",
    "|b1, 0100, 0",
    "|S3, 310000307861, 10",
    "<U2, 31000000000000002d00000037000000, -7"
  })
  void numPysBytesAreRead(String type, String bytes, long second) {
    MemoryColumn column = MemoryColumn.ofBytes("x", HexFormat.of().parseHex(bytes), type);

    assertThat(Tables.read(new MemorySource(List.of(column)), "x"))
        .containsExactly(List.of(1L), List.of(second));
  }

  @Test
  void bytesOfAnotherTypeOrLengthAreRefused() {
    assertThatThrownBy(() -> MemoryColumn.ofBytes("x", new byte[8], "<M8[ns]"))
        .isInstanceOf(BadInputException.class);
    assertThatThrownBy(() -> MemoryColumn.ofBytes("x", new byte[9], "<i8"))
        .hasMessageContaining("whole cells");
  }
}
