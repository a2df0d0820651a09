package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.shardspark.internal.backend.scan.Scans;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.check.ShardChecker;
import org.shardspark.internal.folder.Batch;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.sp1.machine.Parameters;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.testing.Traces;
import org.shardspark.internal.testing.machines.Segments;
import org.shardspark.internal.testing.machines.ShardBuilder;
import org.shardspark.internal.testing.machines.TestMachines;
import org.shardspark.internal.testing.machines.TestSegments;
import org.shardspark.internal.testing.machines.TestShard;
import org.shardspark.internal.testing.plain.PlainCheck;
import org.shardspark.internal.trace.PackedTrace;

/**
 * The part of {@link BackendConformance} on {@link Scans}, through the check that drives them. A
 * GPU's arena has the size of the check's footprint, so a check that outgrows that fails.
 */
abstract class CheckConformance extends WorkspaceFixture {
  static Stream<Subject> subjects() {
    TestShard hotTuples =
        new ShardBuilder(new Parameters(15, 9, 1, 1, 0, 0, 0), 2, 7)
            .arithmetic("Arithmetic", 20_001)
            .build("hot-tuples");
    return Stream.concat(
        Stream.concat(TestMachines.all().stream(), Stream.of(hotTuples)).map(Subject::of),
        TestSegments.all().stream().map(Subject::of));
  }

  @ParameterizedTest
  @MethodSource("subjects")
  void checksAShardWithNoWrongCellsWithFewAndWithMany(Subject subject) {
    Samples cells = new Samples(subject.field(), 1);
    ShardChecker checker =
        new ShardChecker(
            subject.field(),
            subject.field() == BABY_BEAR,
            subject.preprocessed(),
            (tables, publicValues) -> subject.members());

    CheckReport valid = checker.check(backend(), 0, subject.main());
    assertThat(valid.valid()).as("%s as it is:%n%s", subject, valid.text()).isTrue();

    assertFinds(checker, subject, "a wrong cell in each table", table -> spoilOne(table, cells));
    assertFinds(checker, subject, "wrong first and last rows", table -> spoilEnds(table, cells));
    assertFinds(checker, subject, "random last rows", table -> spoilMany(table, cells));
  }

  /** The last column of each of these chips counts how often its row is received. */
  @ParameterizedTest
  @CsvSource({"fibonacci, Range", "openvm, BitwiseOperationLookup"})
  void checksTheExamplesOfRealMachines(String example, String chip) {
    Batch batch = Batch.open(new LocalFolder(Segments.EXAMPLE.resolveSibling(example)));
    ShardChecker checker =
        batch.keyedMachine().checker(batch.readPreprocessed(ByteBuffer::allocate));
    PackedTrace valid = batch.readShard(0, ByteBuffer::allocate);
    PackedTrace spoiled = Traces.changed(valid, chip, table -> table.get(table.size() - 1)[0] += 3);

    assertThat(checker.check(backend(), 0, valid).text()).startsWith("Checked 1 shard");
    assertThat(checker.check(backend(), 0, spoiled).tuples())
        .singleElement()
        .satisfies(
            tuple -> assertThat(tuple.surplus()).isEqualTo(-3),
            tuple -> assertThat(tuple.receivers().first().get(0).chip()).isEqualTo(chip));
  }

  private void assertFinds(
      ShardChecker checker, Subject subject, String damage, Consumer<List<int[]>> spoil) {
    PackedTrace trace =
        Traces.changed(
            subject.main(),
            tables -> tables.values().stream().filter(t -> t.get(0).length > 0).forEach(spoil));
    PlainCheck expected =
        new PlainCheck(subject.field(), subject.members(), subject.preprocessed(), trace);
    String of = subject + " with " + damage;

    CheckReport report = assertDoesNotThrow(() -> checker.check(backend(), 0, trace), of);

    assertThat(report.constraintCounts())
        .as("the counts of failedConstraints in %s", of)
        .containsExactlyInAnyOrderElementsOf(expected.constraintCounts());
    assertThat(report.constraints())
        .as("the first of failedConstraints in %s", of)
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields(
            "expression", "reads", "readCount")
        .isEqualTo(expected.firstFailures());
    assertThat(report.busCounts())
        .as("the counts of unbalancedBuckets and unbalancedTuples in %s", of)
        .containsExactlyInAnyOrderElementsOf(expected.busCounts());
    assertThat(report.tuples())
        .as("the first of unbalancedTuples, and their uses, in %s", of)
        .usingRecursiveComparison()
        .ignoringFieldsMatchingRegexes(".*expression")
        .isEqualTo(expected.firstTuples());
  }

  private static void spoilOne(List<int[]> table, Samples cells) {
    int[] column = table.get(cells.below(table.size()));
    int row = cells.below(column.length);
    column[row] = cells.field().add(column[row], 1);
  }

  private static void spoilEnds(List<int[]> table, Samples cells) {
    for (int[] column : table) {
      column[0] = cells.cell();
      column[column.length - 1] = cells.cell();
    }
  }

  /** Enough that a tall table leaves no bucket balanced. */
  private static void spoilMany(List<int[]> table, Samples cells) {
    for (int[] column : table) {
      for (int row = Math.max(0, column.length - 30_000); row < column.length; row++) {
        column[row] = cells.cell();
      }
    }
  }
}
