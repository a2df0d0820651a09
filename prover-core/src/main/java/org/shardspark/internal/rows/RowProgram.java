package org.shardspark.internal.rows;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Field;

/**
 * How a chip's main columns follow from records, as data. The first rows of its table belong to the
 * records, and the others are padding. Programs are compared by identity, and back ends compile
 * each once, so a program should be kept.
 */
public final class RowProgram {
  /** An instruction has 16 bytes, and a compiler may repeat a term in several pieces. */
  private static final long CODE_BYTES_PER_TERM = 128;

  private final Chip chip;
  private final Row.Scope scope;
  private final List<String> columnNames;
  private final Formulas recorded;
  private final Formulas padding;

  private RowProgram(
      Field field,
      Chip chip,
      RecordShape shape,
      Consumer<Row> recorded,
      Consumer<Row> padding,
      long[] paddingRecord) {
    this.chip = chip;
    this.scope =
        new Row.Scope(field, shape, new ColumnIndex(chip), new ArrayList<>(), new ArrayList<>());
    this.recorded = describe(new Row(scope, null), recorded, chip);
    this.columnNames = scope.columns().close();
    this.padding = describe(new Row(scope, paddingRecord), padding, chip);
  }

  /** Each consumer is called once, to describe every row of its kind. Padding reads words of 0. */
  public RowProgram(
      Field field, Chip chip, RecordShape shape, Consumer<Row> recorded, Consumer<Row> padding) {
    this(field, chip, shape, recorded, padding, new long[0]);
  }

  /** With padding rows that are those of one fixed record, over and over. */
  public RowProgram(
      Field field, Chip chip, RecordShape shape, Consumer<Row> recorded, long[] paddingRecord) {
    this(field, chip, shape, recorded, recorded, paddingRecord);
  }

  /** With padding rows of zeros. */
  public RowProgram(Field field, Chip chip, RecordShape shape, Consumer<Row> recorded) {
    this(field, chip, shape, recorded, row -> {});
  }

  public Field field() {
    return scope.field();
  }

  public Chip chip() {
    return chip;
  }

  public RecordShape shape() {
    return scope.shape();
  }

  /** The machine's, or else the program's own. */
  public List<String> columnNames() {
    return columnNames;
  }

  public List<SharedTable> sharedTables() {
    return List.copyOf(scope.sharedTables());
  }

  public List<List<Long>> lists() {
    return List.copyOf(scope.lists());
  }

  public Formulas recorded() {
    return recorded;
  }

  public Formulas padding() {
    return padding;
  }

  /** A bound on what its code and its lists take of a device. */
  public long codeBytes() {
    long terms = recorded.terms().size() + padding.terms().size() + 2L * chip.mainWidth();
    return CODE_BYTES_PER_TERM * terms
        + Long.BYTES * scope.lists().stream().mapToLong(List::size).sum();
  }

  private static Formulas describe(Row row, Consumer<Row> description, Chip chip) {
    description.accept(row);
    return row.formulas(chip.mainWidth());
  }
}
