package org.shardspark.internal.format;

import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.trace.PackedTable;
import org.shardspark.internal.trace.PackedTrace;

/** Headers that are intact but wrong. */
class OpenVmTraceRulesTest {
  private static final PackedTable SENDER = table("DummyInteraction-1", 4, 2);
  private static final PackedTable RECEIVER = table("DummyInteraction-2", 4, 2);

  static Stream<Arguments> wrongTables() {
    return Stream.of(
        arguments(List.of(), "it has no chip"),
        arguments(List.of(table("Other", 4, 2)), "the machine has no chip Other"),
        arguments(List.of(table(SENDER.chip(), 4, 3)), "has 3 columns in place of 2"),
        arguments(List.of(table(SENDER.chip(), 0, 2)), "has 0 rows, which is not a power of two"),
        arguments(List.of(table(SENDER.chip(), 6, 2)), "has 6 rows, which is not a power of two"),
        arguments(List.of(table(SENDER.chip(), 2048, 2)), "has 2^11 rows, and the limit is 2^10"),
        arguments(List.of(SENDER, SENDER), "a chip is repeated"),
        arguments(List.of(RECEIVER, SENDER), "its chips are not sorted"),
        arguments(List.of(SENDER, table(RECEIVER.chip(), 8, 2)), "its chips are not sorted"),
        arguments(
            List.of(table("DummyInteraction-3", 8, 1)), "has 2^3 rows here and 2^2 in the key"),
        arguments(List.of(table("Fibonacci", 8, 2)), "it has 0 public values in place of 3"));
  }

  @ParameterizedTest
  @MethodSource
  void wrongTables(List<PackedTable> tables, String cause) throws IOException {
    assertRefusal(EditedFolder.mixture(), tables).contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "required":false       | "required":true | it lacks chip Fibonacci, which is required
          "threshold":1073741824 | "threshold":8   | they count for 8, and must stay below 8
          """)
  void aShardMeetsItsMachinesLimits(String old, String replacement, String cause)
      throws IOException {
    assertRefusal(EditedFolder.mixture().withMachine(old, replacement), List.of(SENDER, RECEIVER))
        .contains(cause);
  }

  @Test
  void aShardFitsItsStackedColumns() throws IOException {
    assertRefusal(
            EditedFolder.mixture().withMachine("\"maxStackedWidth\":4096", "\"maxStackedWidth\":1"),
            List.of(table(SENDER.chip(), 1024, 2)))
        .contains("it fills 2 stacked columns, and the limit is 1");
  }

  @Test
  void aBodyStaysBelowTwoGibibytes() throws IOException {
    assertRefusal(tall(), List.of(table("SelfInteraction-11", 1 << 23, 100)))
        .contains("its cells take 3355443200 bytes, and must stay below 2 GiB");
  }

  @Test
  void aShardHasFewerThanTwoToThe31Fractions() throws IOException {
    String lookup = "{\"bus\":0,\"send\":true,\"multiplicity\":1,\"values\":[0],\"weight\":0}";
    EditedFolder folder =
        tall().withMachine(lookup, String.join(",", Collections.nCopies(64, lookup)));

    assertRefusal(folder, List.of(table(SENDER.chip(), 1 << 25, 2)))
        .contains("its rows make 2147483648 lookups, and must make fewer than 2^31");
  }

  @Test
  void theFixedColumnsAreThoseOfTheKey() throws IOException {
    EditedFolder.mixture()
        .withKey("\"logHeight\":5", "\"logHeight\":4")
        .assertRefusalOf(FileNames.PREPROCESSED)
        .contains("chip FibonacciSelector has 32 rows here and 16 in the key");
    EditedFolder.mixture()
        .withTrace(FileNames.PREPROCESSED, header(List.of()))
        .assertRefusalOf(FileNames.PREPROCESSED)
        .contains("which the key commits to");
  }

  /** BabyBear's modulus is an element of KoalaBear. */
  @Test
  void aCellIsBelowBabyBearsModulus() throws IOException {
    List<int[]> columns = List.of(new int[] {0}, new int[] {BABY_BEAR.p()});
    PackedTrace trace =
        TracePacker.pack(List.of(), List.of(new TracePacker.Table(SENDER.chip(), columns)));

    EditedFolder.mixture()
        .withTrace(EditedFolder.SHARD, trace)
        .assertRefusalOf(EditedFolder.SHARD)
        .contains("row 0, column 1 of chip DummyInteraction-1 is outside the field");
  }

  private static EditedFolder tall() throws IOException {
    return EditedFolder.mixture()
        .withMachine("\"logStackingHeight\":10", "\"logStackingHeight\":25");
  }

  private static AbstractStringAssert<?> assertRefusal(
      EditedFolder folder, List<PackedTable> tables) throws IOException {
    return folder.withTrace(EditedFolder.SHARD, header(tables)).assertRefusalOf(EditedFolder.SHARD);
  }

  private static PackedTrace header(List<PackedTable> tables) {
    return new PackedTrace(List.of(), tables, ByteBuffer.allocate(0));
  }

  private static PackedTable table(String chip, int height, int width) {
    return new PackedTable(chip, height, Collections.nCopies(width, Integer.SIZE));
  }
}
