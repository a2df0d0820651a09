package org.shardspark.internal.air;

import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Field;

/** Evaluates some nodes of a chip, one row at a time. It is for one thread. */
public final class RowValues {
  /** The canonical cells of a table. Columns are numbered as in {@link Chip}. */
  public interface Cells {
    int get(int column, int row);
  }

  private final Chip chip;
  private final int height;
  private final Cells cells;
  private final List<Integer> publicValues;
  private final int[] needed;
  private final int[] values;

  public RowValues(
      Chip chip, int height, Cells cells, List<Integer> publicValues, IntStream roots) {
    this.chip = chip;
    this.height = height;
    this.cells = cells;
    this.publicValues = publicValues;
    this.needed = chip.air().withOperands(roots).stream().toArray();
    this.values = new int[chip.air().nodes().size()];
  }

  /** By node, the values of the roots and of all that they depend on, until the next call. */
  public int[] at(int row) {
    Field field = chip.air().field();
    for (int i : needed) {
      Node node = chip.air().nodes().get(i);
      values[i] =
          switch (node.op()) {
            case CONST -> node.a();
            case PUBLIC -> publicValues.get(node.a());
            case MAIN, PREPROCESSED -> cells.get(chip.columnOf(node), row);
            case MAIN_NEXT, PREPROCESSED_NEXT -> cells.get(chip.columnOf(node), (row + 1) % height);
            case FIRST_ROW -> row == 0 ? 1 : 0;
            case LAST_ROW -> row == height - 1 ? 1 : 0;
            case TRANSITION -> row == height - 1 ? 0 : 1;
            case ADD -> field.add(values[node.a()], values[node.b()]);
            case SUB -> field.subtract(values[node.a()], values[node.b()]);
            case MUL -> field.multiply(values[node.a()], values[node.b()]);
            case NEG -> field.negate(values[node.a()]);
          };
    }
    return values;
  }
}
