package org.shardspark.internal.rows.compiler;

import java.util.List;
import org.shardspark.internal.rows.Formulas;
import org.shardspark.internal.rows.RowProgram;

/** A compiled {@link RowProgram}, which each back end lowers in its own way. */
public record RowCode(List<Piece> recorded, List<Piece> padding) {
  public static RowCode of(RowProgram program) {
    return new RowCode(compile(program, program.recorded()), compile(program, program.padding()));
  }

  private static List<Piece> compile(RowProgram program, Formulas formulas) {
    return Cutter.cut(new Graph(formulas, program.sharedTables().size()));
  }
}
