package org.shardspark.internal.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.failure.BadInputException;

class CsvTest {
  private static final String CLEAN = "x,größe\n1,2\n3,4\n";
  private static final List<List<Long>> ROWS = List.of(List.of(1L, 2L), List.of(3L, 4L));

  @TempDir Path work;

  @ParameterizedTest
  @ValueSource(
      strings = {
        CLEAN,
        "x,größe\r\n1,2\r3,4",
        "x;größe\n1,0;2\n3;4\n",
        "x\tgröße\n 1 \t2\n3\t4\n",
        "sep=;\nx;größe\n1;2\n3;4\n",
        "sep=:\nx:größe\n1:2\n3:4\n",
        "\"x\", \"größe\"\n\"1\", \"2\"\n\"3\",\"4\"\n",
        " X ,GRO\u0308ßE\u00a0\n1,2\n3,4\n",
        "\n\nx,größe\n\n1,2\n  \n,\n3,4\n,,\n\n",
        "x,größe,,\n1,2,,\n3,4,,\n",
        "Sizes, by x\nExported:;2024\n\nx;größe\n1;2\n3;4\n",
        ",größe,note,x\n0,2,\"a \"\"b\"\", c\nd\",1\n1,4,5\" disk,3\n",
        "#,x,X,größe\n#1,1,9,2\n#2,3,9,4\n"
      })
  void whatSpreadsheetsSaveGivesTheSameRows(String text) throws IOException {
    assertThat(read(text.getBytes(UTF_8))).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkGivesTheEncoding(String charset) throws IOException {
    assertThat(read(("\ufeff" + CLEAN).getBytes(Charset.forName(charset)))).isEqualTo(ROWS);
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        arguments("", "is empty"),
        arguments("1,2\n3,4\n", "has no header"),
        arguments("title\nx;size\n1;2\n", "line 2 has no column \"größe\""),
        arguments("x,größe,x\n1,2,3\n", "more than one column \"x\""),
        arguments("1,2\nx,größe\n3,4\n", "line 1: this row is above the header"),
        arguments("x,größe,\n1,234,5,\n", "line 2: the row has 3 cells"),
        arguments("x,größe\r\n\r\n1\r\n", "the cell is empty"),
        arguments("x,größe,note\n1,2,\"open\n3,4,b\n", "line 2: a quote is not closed"),
        arguments("x,größe\n1,\"" + "2\n".repeat(1 << 16), "line 2: a cell has over"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("refusals")
  void whatMightLoseOrShiftACellIsRefused(String text, String cause) {
    assertThatThrownBy(() -> read(text.getBytes(UTF_8))).hasMessageContaining(cause);
  }

  @Test
  void anotherEncodingIsNamedAsTheCause() {
    assertThatThrownBy(() -> read(CLEAN.getBytes(ISO_8859_1))).hasMessageContaining("not in UTF-8");
    assertThatThrownBy(() -> read(CLEAN.getBytes(UTF_16LE))).hasMessageContaining("CSV in UTF-8");
  }

  @Test
  void namesThatDifferOnlyInCaseMustBeExact() throws IOException {
    Path file = Files.writeString(work.resolve("t.csv"), "x ,y\n1,2\n");

    assertThatThrownBy(() -> Tables.read(file, "x", "X")).hasMessageContaining("no column \"X\"");
  }

  @Test
  void aBlankLineInOneColumnMayBeAnEmptyCell() throws IOException {
    Path file = Files.writeString(work.resolve("t.csv"), "x\n1\n2\n\n");
    assertThat(Tables.read(file, "x")).containsExactly(List.of(1L), List.of(2L));

    Files.writeString(file, "x\n1\n\n2\n");
    assertThatThrownBy(() -> Tables.read(file, "x")).hasMessageContaining("line 3");
  }

  @Test
  void aFoldersFilesAreReadInTheOrderOfTheirNumbers() throws IOException {
    Path nine = Files.createDirectories(work.resolve("_shard=9"));
    Path ten = Files.createDirectories(work.resolve("_shard=10"));
    Files.writeString(nine.resolve("part-0.csv"), "x\n1\n");
    Files.writeString(nine.resolve("part-1.csv"), "");
    Files.writeString(nine.resolve(".part-0.csv.crc"), "crc");
    Files.writeString(work.resolve("_SUCCESS"), "{}");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(ten.resolve("p.csv.gz")))) {
      out.write("x\n2\n".getBytes(UTF_8));
    }

    assertThat(Tables.read(work, "_shard", "x")).containsExactly(List.of(9L, 1L), List.of(10L, 2L));

    byte[] whole = Files.readAllBytes(ten.resolve("p.csv.gz"));
    Files.write(ten.resolve("p.csv.gz"), Arrays.copyOf(whole, whole.length - 9));
    assertThatThrownBy(() -> Tables.read(work, "x")).hasMessageContaining("truncated");
    Files.createDirectory(work.resolve("_temporary"));
    assertThatThrownBy(() -> Tables.read(work, "x")).hasMessageContaining("being written");
  }

  @Test
  void aDamagedFileIsReadOrRefusedInOneLine() throws IOException {
    byte[] sample = "Title\r\n\"x\";größe;note\r\n1;0x2;\"a;b\"\r\n\r\n-3;4,0;\r\n".getBytes(UTF_8);
    byte[] syntax = "\"\r\n;,\t \0x1".getBytes(UTF_8);
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 200; round++) {
      byte[] bytes = Arrays.copyOf(sample, sample.length - random.nextInt(4));
      for (int changes = random.nextInt(3); changes >= 0; changes--) {
        bytes[random.nextInt(bytes.length)] =
            random.nextBoolean() ? syntax[random.nextInt(syntax.length)] : (byte) random.nextInt();
      }
      try {
        read(bytes);
      } catch (BadInputException | BadCell e) {
        assertThat(e.getMessage()).hasLineCount(1);
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, 200);
  }

  private List<List<Long>> read(byte[] bytes) throws IOException {
    return Tables.read(Files.write(work.resolve("table.csv"), bytes), "x", "größe");
  }
}
