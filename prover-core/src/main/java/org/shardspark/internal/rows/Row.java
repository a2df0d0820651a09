package org.shardspark.internal.rows;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.field.Field;

/** What a row program reads and writes, while it is built. A column that is not set holds 0. */
public final class Row {
  /** What a program's two kinds of row have in common. The lists grow as they are built. */
  record Scope(
      Field field,
      RecordShape shape,
      ColumnIndex columns,
      List<SharedTable> sharedTables,
      List<List<Long>> lists) {}

  private final Scope scope;
  private final long @Nullable [] fixedRecord;
  private final Terms terms;
  private final Map<Integer, Integer> cells = new HashMap<>();

  /** A padding row has a {@code fixedRecord}. */
  Row(Scope scope, long @Nullable [] fixedRecord) {
    this.scope = scope;
    this.fixedRecord = fixedRecord;
    this.terms = new Terms(scope.field());
  }

  public Field field() {
    return scope.field();
  }

  public Columns columns() {
    return new Columns(this, "");
  }

  public Int constant(long value) {
    return new Int(terms, terms.constant(value));
  }

  /** The row's number in the table. */
  public Int number() {
    return new Int(terms, terms.input(Operation.ROW, Term.NONE, 0, Integer.SIZE - 1));
  }

  /** Which of its record's rows this is. Padding rows count on, as if they had records. */
  public Int step() {
    int rows = scope.shape().rows();
    return number().remainder(rows).bits(0, Terms.widthOf(rows - 1));
  }

  /** A word of the row's record. */
  public Int word(int index) {
    return word(constant(Objects.checkIndex(index, scope.shape().words())));
  }

  /** The record as 32-bit integers, of which each word has the earlier one in its low half. */
  public Int half(int index) {
    return word(index / 2).bits(index % 2 * Integer.SIZE, Integer.SIZE);
  }

  /** Like the next two, it gives 0 for an index beyond the end. */
  public Int word(Int index) {
    if (fixedRecord != null) {
      return pick(fixedRecord, index);
    }
    long at = terms.value(index.termIn(terms));
    return terms.isConstant(index.term) && at >= 0 && at < scope.shape().words()
        ? new Int(terms, terms.input(Operation.WORD, Term.NONE, at, Long.SIZE))
        : read(Operation.RECORD, index, 0, Long.SIZE);
  }

  public Int load(SharedTable table, Int index) {
    return read(Operation.SHARED, index, place(scope.sharedTables(), table), Long.SIZE);
  }

  /** An entry of a list that is part of the program, such as round constants. */
  public Int pick(long[] constants, Int index) {
    int width = Terms.widthOf(Arrays.stream(constants).reduce(0, (a, b) -> a | b));
    if (width == 0 || terms.isConstant(index.termIn(terms))) {
      long at = terms.value(index.termIn(terms));
      return constant(at >= 0 && at < constants.length ? constants[(int) at] : 0);
    }
    List<Long> list = Arrays.stream(constants).boxed().toList();
    return read(Operation.LISTED, index, place(scope.lists(), list), width);
  }

  /** Sets the next column, in a program that sets all its columns in order. */
  public Row append(Value value) {
    store(scope.columns().nameOf(cells.size()), value);
    return this;
  }

  public Row append(List<? extends Value> values) {
    values.forEach(this::append);
    return this;
  }

  int column(String name) {
    return scope.columns().of(name);
  }

  void store(String name, Value value) {
    if (cells.put(column(name), value.element().termIn(terms)) != null) {
      throw new IllegalArgumentException("The column " + name + " is set twice.");
    }
  }

  Formulas formulas(int width) {
    int zero = terms.constant(0);
    return new Formulas(
        terms.list(),
        IntStream.range(0, width).mapToObj(i -> cells.getOrDefault(i, zero)).toList());
  }

  private Int read(Operation source, Int index, long n, int width) {
    return new Int(terms, terms.input(source, index.termIn(terms), n, width));
  }

  private static <T> int place(List<T> list, T entry) {
    if (!list.contains(entry)) {
      list.add(entry);
    }
    return list.indexOf(entry);
  }
}
