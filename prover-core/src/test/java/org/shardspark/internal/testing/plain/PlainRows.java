package org.shardspark.internal.testing.plain;

import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.shardspark.internal.rows.Formulas;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.SharedTable;
import org.shardspark.internal.rows.Term;

/** Runs a row program term by term, a row at a time. The records fill their buffer to its limit. */
public record PlainRows(
    RowProgram program, LongBuffer records, Map<SharedTable, LongBuffer> shared) {
  /** The table's canonical cells, by column and then by row. */
  public int[][] columns(int height) {
    int[][] columns = new int[program.chip().mainWidth()][height];
    for (int row = 0; row < height; row++) {
      int[] cells = row(row);
      for (int column = 0; column < cells.length; column++) {
        columns[column][row] = cells[column];
      }
    }
    return columns;
  }

  public int[] row(int row) {
    RecordShape shape = program.shape();
    boolean real = row / shape.rows() < records.limit() / shape.words();
    Formulas formulas = real ? program.recorded() : program.padding();
    long[] values = new long[formulas.terms().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = evaluate(formulas.terms().get(i), values, row);
    }
    return formulas.cells().stream().mapToInt(term -> Math.toIntExact(values[term])).toArray();
  }

  private long evaluate(Term term, long[] values, int row) {
    long a = operand(values, term.a());
    int n = (int) term.n();
    return switch (term.operation()) {
      case ROW -> row;
      case WORD -> word(row, n);
      case RECORD -> word(row, a);
      case SHARED -> {
        LongBuffer table = Objects.requireNonNull(shared.get(program.sharedTables().get(n)));
        yield within(a, table.limit()) ? table.get((int) a) : 0;
      }
      case LISTED -> {
        List<Long> list = program.lists().get(n);
        yield within(a, list.size()) ? list.get((int) a) : 0;
      }
      default ->
          term.operation()
              .apply(
                  program.field(),
                  a,
                  operand(values, term.b()),
                  operand(values, term.c()),
                  term.n());
    };
  }

  private long word(int row, long index) {
    RecordShape shape = program.shape();
    return within(index, shape.words())
        ? records.get(row / shape.rows() * shape.words() + (int) index)
        : 0;
  }

  private static long operand(long[] values, int term) {
    return term == Term.NONE ? 0 : values[term];
  }

  private static boolean within(long index, int length) {
    return index >= 0 && index < length;
  }
}
