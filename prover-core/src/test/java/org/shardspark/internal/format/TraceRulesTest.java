package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Headers that are intact but wrong. They are refused before the body has a buffer. */
class TraceRulesTest {
  private static final List<Integer> PUBLIC_VALUES = List.of(3, 9, 0);
  private static final PackedTable CUBE = table("Cube", 7, 4);
  private static final PackedTable SQUARE = table("Square", 13, 1);

  static Stream<Arguments> wrongTables() {
    return Stream.of(
        arguments(List.of(table("Cube", 17, 4), SQUARE), "Cube has 17 rows, and the limit is 2^4"),
        arguments(List.of(table("Cube", Integer.MAX_VALUE, 4), SQUARE), "has 2147483647 rows"),
        arguments(List.of(table("Cube", -1, 4), SQUARE), "a size in it is 2^31 or more"),
        arguments(List.of(table("Cube", 7, 5), SQUARE), "Cube has 5 columns in place of 4"),
        arguments(List.of(CUBE, table("Square", 12, 1)), "has 12 rows here and 13 in the key"),
        arguments(List.of(CUBE), "its chips are not a cluster"),
        arguments(List.of(SQUARE, CUBE), "are repeated or are not sorted"),
        arguments(List.of(CUBE, CUBE, SQUARE), "are repeated or are not sorted"),
        arguments(List.of(new PackedTable("Cube", 7, List.of(31))), "a column of 31 or over 32"),
        arguments(List.of(new PackedTable("Cube", 7, List.of(33))), "a column of 31 or over 32"),
        arguments(List.of(CUBE, SQUARE), "it is truncated to 111 of 275 bytes"));
  }

  @ParameterizedTest
  @MethodSource
  void wrongTables(List<PackedTable> tables, String cause) throws IOException {
    assertShardRefused(EditedFolder.cubes(), PUBLIC_VALUES, tables, cause);
  }

  static Stream<Arguments> wrongPublicValues() {
    return Stream.of(
        arguments(List.of(3, 9), "it has 2 public values in place of 3"),
        arguments(List.of(3, 9, 1), "its public values are not zero from index 2 on"),
        arguments(List.of(3, KOALA_BEAR.p(), 0), "the value 2130706433 is outside the field"));
  }

  @ParameterizedTest
  @MethodSource
  void wrongPublicValues(List<Integer> values, String cause) throws IOException {
    assertShardRefused(EditedFolder.cubes(), values, List.of(CUBE, SQUARE), cause);
  }

  @ParameterizedTest
  @CsvSource({"21, the limit is 2^29", "3, the limit is 2^19"})
  void tooManyCells(int logStackingHeight, String cause) throws IOException {
    EditedFolder folder =
        EditedFolder.cubes()
            .withMachine(
                "\"maxLogRows\": 4, \"logStackingHeight\": 3",
                "\"maxLogRows\": 28, \"logStackingHeight\": " + logStackingHeight);

    assertShardRefused(folder, PUBLIC_VALUES, List.of(table("Cube", 1 << 27, 4), SQUARE), cause);
  }

  @Test
  void aClusterWithoutThePreprocessedChip() throws IOException {
    EditedFolder folder = EditedFolder.cubes().withMachine("[\"Cube\", \"Square\"]", "[\"Cube\"]");

    assertShardRefused(folder, PUBLIC_VALUES, List.of(CUBE), "it lacks chip Square");
  }

  static Stream<Arguments> wrongPreprocessedColumns() {
    return Stream.of(
        arguments(header(PUBLIC_VALUES, List.of(SQUARE)), "it has public values"),
        arguments(header(List.of(), List.of(CUBE)), "its chips are not [Square]"),
        arguments(header(List.of(), List.of(SQUARE)), "Square has 1 columns in place of 2"),
        arguments(header(List.of(), List.of(table("Square", 17, 2))), "the limit is 2^4"),
        arguments(header(List.of(), List.of(table("Square", 0, 2))), "no preprocessed cells"));
  }

  @ParameterizedTest
  @MethodSource
  void wrongPreprocessedColumns(PackedTrace header, String cause) throws IOException {
    EditedFolder.cubes()
        .withTrace(FileNames.PREPROCESSED, header)
        .assertRefusalOf(FileNames.PREPROCESSED)
        .contains(cause);
  }

  private static void assertShardRefused(
      EditedFolder folder, List<Integer> publicValues, List<PackedTable> tables, String cause)
      throws IOException {
    Batch batch = Batch.open(folder.withTrace(EditedFolder.SHARD, header(publicValues, tables)));
    IntFunction<ByteBuffer> never =
        bytes -> {
          throw new AssertionError("The reader asked for " + bytes + " bytes");
        };

    assertThatThrownBy(() -> batch.readShard(0, never))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("edited/shard-00000.trace", cause);
  }

  private static PackedTrace header(List<Integer> publicValues, List<PackedTable> tables) {
    return new PackedTrace(publicValues, tables, ByteBuffer.allocate(0));
  }

  private static PackedTable table(String chip, int height, int width) {
    return new PackedTable(chip, height, Collections.nCopies(width, Integer.SIZE));
  }
}
