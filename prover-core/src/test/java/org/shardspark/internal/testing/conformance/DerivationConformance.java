package org.shardspark.internal.testing.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.shardspark.internal.backend.derive.GlobalTable.DEGREE;
import static org.shardspark.internal.backend.derive.GlobalTable.INDEX;
import static org.shardspark.internal.backend.derive.GlobalTable.IS_REAL;
import static org.shardspark.internal.backend.derive.GlobalTable.SUM_AFTER;
import static org.shardspark.internal.backend.derive.GlobalTable.SUM_BEFORE;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.Footprint;
import org.shardspark.internal.backend.Workspace;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.derive.Message;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Matrix;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.check.CheckReport;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.format.LocalFolder;
import org.shardspark.internal.sp1.chain.GlobalSum;
import org.shardspark.internal.sp1.chain.PublicField;
import org.shardspark.internal.sp1.derive.DerivedChips;
import org.shardspark.internal.sp1.testing.Batch;
import org.shardspark.internal.testing.Traces;
import org.shardspark.internal.testing.machines.Example;
import org.shardspark.internal.trace.PackedTrace;
import org.shardspark.internal.trace.RecordedWitness;
import org.shardspark.internal.trace.TableShape;
import org.shardspark.internal.trace.Witness;

/** The part of {@link BackendConformance} on {@link Derivations}. */
abstract class DerivationConformance extends WorkspaceFixture {
  /** Cells before and after a derived table, which must stay as they are. */
  private static final int MARGIN = 37;

  private static final String SUM_LIMB = "add_operation.value[0]";

  @Test
  void derivesTheExampleAsSp1FilledIt() {
    assertDerivedAsExported(Example.batch());
  }

  @Test
  void derivesAnyBatchAsSp1FilledIt() {
    String folder = System.getProperty("sp1.batch", "");
    assumeTrue(!folder.isEmpty(), "-Dsp1.batch names no batch");

    assertDerivedAsExported(Batch.open(new LocalFolder(Path.of(folder))));
  }

  @Test
  void leavesATupleOutsideItsTableToTheCheck() {
    Batch batch = Example.batch();
    PackedTrace preprocessed = batch.readPreprocessed(ByteBuffer::allocate);
    int limb = batch.machine().chip("Add").orElseThrow().columnNames().main().indexOf(SUM_LIMB);
    PackedTrace wrong =
        Traces.changed(
            batch.readShard(0, ByteBuffer::allocate), "Add", add -> add.get(limb)[3] = 1 << 16);
    List<RecordedWitness.Table> tables = new ArrayList<>();
    for (TableShape table : wrong.tables()) {
      tables.add(
          DerivedChips.NAMES.contains(table.chip())
              ? new RecordedWitness.Derived(table.chip(), table.height(), table.width())
              : new RecordedWitness.Packed(wrong.slice(tables.size(), 0, table.width())));
    }
    DerivedChips derived = new DerivedChips(batch.machine(), preprocessed);
    Witness witness = new RecordedWitness(wrong.publicValues(), tables, Map.of(), derived);

    CheckReport report = batch.keyedMachine().checker(preprocessed).check(backend(), 0, witness);

    assertThat(report.tuples())
        .filteredOn(tuple -> tuple.busName().equals("Byte"))
        .singleElement()
        .satisfies(tuple -> assertThat(tuple.values()).startsWith(6, 1 << 16, 16))
        .satisfies(
            tuple ->
                assertThat(tuple.senders().first())
                    .extracting(use -> use.chip() + " " + use.row())
                    .containsExactly("Add 3"));
  }

  /** The columns are a multiplicity, a guard, a part, an offset, and one of any cells. */
  @ParameterizedTest
  @CsvSource({"KOALA_BEAR, 1", "KOALA_BEAR, 1025", "KOALA_BEAR, 20001", "BABY_BEAR, 8193"})
  void countsWhatLiesInATableAndNothingElse(Field field, int height) {
    use(field);
    int[] bounds = {2, 2, 5, 6000, 1};
    int[] cells = samples.cells(bounds.length * height + 4 * MARGIN + 7100);
    for (int i = 0; i < bounds.length * height; i++) {
      // Most are in range, and half of those name one counter.
      cells[i] = samples.below(8) == 0 ? cells[i] : samples.below(bounds[i / height]);
      cells[i] = i / height == 3 && i % 2 == 0 ? 5 : cells[i];
    }
    Span first = new Span(bounds.length * height + MARGIN, 7000);
    List<CounterTable> tables =
        List.of(
            new CounterTable(
                first, List.of(new Span(1, 10), new Span(11, 5000), new Span(6000, 3000))),
            new CounterTable(new Span(0, 0), List.of(new Span(0, 9))),
            new CounterTable(new Span(first.end() + MARGIN, 100), List.of(new Span(0, 100))));
    Quadratic zero = Quadratic.of(0);
    Quadratic mixed =
        new Quadratic(
            3,
            List.of(
                new Quadratic.Term(0, Quadratic.NO_FACTOR, field.p() - 1),
                new Quadratic.Term(3, 1, 1),
                new Quadratic.Term(4, Quadratic.NO_FACTOR, field.p() - 2)));
    List<Tally> tallies =
        List.of(
            new Tally(0, column(0), column(1), column(2), column(3)),
            new Tally(0, Quadratic.of(1), zero, Quadratic.of(1), mixed),
            new Tally(1, Quadratic.of(1), zero, zero, column(2)),
            new Tally(2, mixed, zero, zero, column(2)));
    List<Sender<Tally>> senders =
        List.of(
            new Sender<>(
                0, 1, List.of(new Tally(2, Quadratic.of(7), zero, zero, Quadratic.of(99)))),
            new Sender<>(0, 0, tallies),
            new Sender<>(0, height, List.of()),
            new Sender<>(0, height, tallies));
    Matrix stacked = workspace.rows().upload(cells, 0);

    workspace.rows().derivations().count(stacked, tables, senders);

    int[] expected = cells.clone();
    tables.forEach(t -> Arrays.fill(expected, t.cells().start(), t.cells().end(), 0));
    for (Sender<Tally> sender : senders) {
      for (int row = 0; row < sender.height(); row++) {
        for (Tally tally : sender.lookups()) {
          count(expected, tables.get(tally.table()), sender, row, tally);
        }
      }
    }
    assertThat(Arrays.mismatch(workspace.rows().download(stacked), expected))
        .as("the first wrong cell, where the tables are %s", tables)
        .isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 32, 33, 259, 4131})
  void accumulatesMessagesThatRepeatAndCancel(int count) {
    List<List<Integer>> messages = messages(count);
    Senders senders = new Senders(messages, DerivedChips.globalHeight(count));
    Matrix stacked = workspace.rows().upload(senders.cells, 0);

    GlobalTable.Total total =
        workspace.rows().derivations().accumulate(stacked, senders.table, senders.list);

    int[] cells = workspace.rows().download(stacked);
    Air air = Example.batch().machine().chip("Global").orElseThrow().air();
    List<Integer> sum = GlobalSum.origin();
    for (int r = 0; r < senders.table.height(); r++) {
      List<Integer> row = senders.takeRow(cells, r);
      int[] nodes = air.evaluate(column -> 0, row::get, List.of());
      assertThat(air.constraints().stream().filter(node -> nodes[node] != 0))
          .as("the nodes that are not zero on row %d, %s", r, row)
          .isEmpty();
      assertThat(row.get(IS_REAL)).as("whether row %d is real", r).isEqualTo(r < count ? 1 : 0);
      if (r < count) {
        assertThat(Message.COLUMNS.stream().map(row::get))
            .as("row %d", r)
            .isEqualTo(messages.get(r));
        assertThat(row.get(INDEX)).isEqualTo(r);
        assertThat(row.subList(SUM_BEFORE, SUM_AFTER))
            .as("the sum before row %d", r)
            .isEqualTo(sum);
        sum = row.subList(SUM_AFTER, SUM_AFTER + 2 * DEGREE);
      }
    }
    assertThat(total).isEqualTo(new GlobalTable.Total(count, sum));
    assertThat(Arrays.mismatch(cells, senders.cells)).as("a changed cell outside").isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 96})
  void refusesAHeightThatIsNotThatOfTheMessages(int height) {
    Senders senders = new Senders(messages(33), height);
    Matrix stacked = workspace.rows().upload(senders.cells, 0);

    assertThatThrownBy(
            () -> workspace.rows().derivations().accumulate(stacked, senders.table, senders.list))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("send 33 messages, which take 64");
    assertThat(workspace.rows().download(stacked)).isEqualTo(senders.cells);
  }

  private void assertDerivedAsExported(Batch batch) {
    DerivedChips derived =
        new DerivedChips(batch.machine(), batch.readPreprocessed(ByteBuffer::allocate));
    for (int shard = 0; shard < batch.shardCount(); shard++) {
      PackedTrace exported = batch.readShard(shard, ByteBuffer::allocate);
      PackedTrace spoilt =
          Traces.changed(
              exported,
              tables ->
                  DerivedChips.NAMES.stream()
                      .flatMap(chip -> Objects.requireNonNull(tables.get(chip)).stream())
                      .forEach(column -> Arrays.fill(column, 3)));
      List<Integer> given = new ArrayList<>(exported.publicValues());
      Collections.fill(PublicField.GLOBAL_COUNT.of(given), 0);
      Collections.fill(PublicField.GLOBAL_SUM.of(given), 0);
      long cells = batch.shape(shard).main().cells();
      try (Workspace own =
          backend().open(KOALA_BEAR, Footprint.of(8 * cells + 2 * derived.stagingBytes(spoilt)))) {
        Matrix stacked = own.rows().unpack(spoilt, 4, 0);

        List<Integer> complete =
            derived.fill(own.rows().derivations(), stacked, spoilt.tables(), given);

        assertSameCells(own.rows().download(stacked), exported, shard);
        assertThat(complete).as("shard %d", shard).isEqualTo(exported.publicValues());
      }
    }
  }

  private static void assertSameCells(int[] cells, PackedTrace exported, int shard) {
    int start = 0;
    for (var table : Traces.columns(exported).entrySet()) {
      for (int column = 0; column < table.getValue().size(); column++) {
        int[] expected = table.getValue().get(column);
        int end = start + expected.length;
        assertThat(Arrays.mismatch(cells, start, end, expected, 0, expected.length))
            .as("the first wrong row of column %d of %s in shard %d", column, table.getKey(), shard)
            .isEqualTo(-1);
        start = end;
      }
    }
  }

  private void count(int[] cells, CounterTable table, Sender<?> sender, int row, Tally tally) {
    int part = evaluate(cells, sender, row, tally.part());
    int offset = evaluate(cells, sender, row, tally.offset());
    if (evaluate(cells, sender, row, tally.guard()) == 0
        && part < table.parts().size()
        && offset < table.parts().get(part).length()) {
      int cell = table.cells().start() + table.parts().get(part).start() + offset;
      int multiplicity = evaluate(cells, sender, row, tally.multiplicity());
      cells[cell] = samples.field().add(cells[cell], multiplicity);
    }
  }

  private static Quadratic column(int column) {
    return Quadratic.of(Affine.column(column));
  }

  private int evaluate(int[] cells, Sender<?> sender, int row, Quadratic form) {
    Field field = samples.field();
    int value = form.constant();
    for (Quadratic.Term term : form.terms()) {
      int cell = cells[(int) sender.cell(row, term.column())];
      int factor = term.factor() < 0 ? 1 : cells[(int) sender.cell(row, term.factor())];
      value = field.add(value, field.multiply(term.weight(), field.multiply(cell, factor)));
    }
    return value;
  }

  /** Many are the one before, sent or received, so that partial sums double or vanish. */
  private List<List<Integer>> messages(int count) {
    List<List<Integer>> messages = new ArrayList<>();
    int[] words = new int[8];
    int kind = 0;
    while (messages.size() < count) {
      if (samples.below(3) == 0) {
        words = samples.cells(words.length);
        words[0] &= 0xffffff;
        words[7] &= 0xffff;
        kind = samples.below(64);
      }
      int sends = samples.below(2);
      messages.add(
          IntStream.concat(Arrays.stream(words), IntStream.of(sends, 1 - sends, kind))
              .boxed()
              .toList());
    }
    return messages;
  }

  /** Two tables, of one lookup and of three, that send the messages among rows that send none. */
  private final class Senders {
    private static final int LOOKUP_WIDTH = 12;

    final List<Sender<Message>> list = new ArrayList<>();
    final GlobalTable table;
    final int[] cells;

    Senders(List<List<Integer>> messages, int height) {
      int rows = messages.size();
      list.add(new Sender<>(0, rows, lookups(1)));
      list.add(new Sender<>((long) rows * LOOKUP_WIDTH, rows, lookups(3)));
      int start = 4 * rows * LOOKUP_WIDTH + MARGIN;
      table = DerivedChips.globalTable(start, height);
      cells = samples.cells(start + height * GlobalTable.WIDTH + MARGIN);
      int slots = 4 * rows;
      int next = 0;
      for (Sender<Message> sender : list) {
        for (int item = 0; item < rows * sender.lookups().size(); item++) {
          int row = item / sender.lookups().size();
          int column = item % sender.lookups().size() * LOOKUP_WIDTH;
          boolean sends = samples.below(slots--) < messages.size() - next;
          cells[(int) sender.cell(row, column)] = sends ? 1 : 0;
          for (int value : sends ? messages.get(next++) : List.<Integer>of()) {
            cells[(int) sender.cell(row, ++column)] = value;
          }
        }
      }
    }

    /** Returns a row of the table, and puts back what its cells held at first. */
    List<Integer> takeRow(int[] filled, int row) {
      List<Integer> values = new ArrayList<>();
      for (int column = 0; column < GlobalTable.WIDTH; column++) {
        int cell = (int) table.cell(row, column);
        values.add(filled[cell]);
        filled[cell] = cells[cell];
      }
      return values;
    }

    private static List<Message> lookups(int count) {
      List<Quadratic> columns =
          IntStream.range(0, count * LOOKUP_WIDTH).mapToObj(DerivationConformance::column).toList();
      return IntStream.range(0, count)
          .mapToObj(i -> columns.subList(i * LOOKUP_WIDTH, (i + 1) * LOOKUP_WIDTH))
          .map(own -> new Message(own.get(0), own.subList(1, LOOKUP_WIDTH)))
          .toList();
    }
  }
}
