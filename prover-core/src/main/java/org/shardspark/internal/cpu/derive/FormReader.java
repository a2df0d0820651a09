package org.shardspark.internal.cpu.derive;

import java.util.Arrays;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.Residues;

/** Evaluates forms on the rows of a strip, for one thread. */
final class FormReader {
  private final Cells cells;
  private final Residues residues;
  private final double[] column = new double[Strip.MAX_ROWS];
  private final double[] factor = new double[Strip.MAX_ROWS];

  FormReader(Cells cells) {
    this.cells = cells;
    this.residues = new Residues(cells.field);
  }

  /** Gives residues between −p and p, of which only 0 stands for zero. */
  void read(Strip<?> strip, Quadratic form, double[] values) {
    Arrays.fill(values, 0, strip.rows(), form.constant());
    for (Quadratic.Term term : form.terms()) {
      cells.read(strip.sender().cell(strip.first(), term.column()), 1, column, 0, strip.rows());
      if (term.factor() != Quadratic.NO_FACTOR) {
        cells.read(strip.sender().cell(strip.first(), term.factor()), 1, factor, 0, strip.rows());
        residues.multiply(column, column, factor, strip.rows());
      }
      residues.addMultiple(values, values, term.weight(), column, strip.rows());
    }
  }

  int canonical(double residue) {
    return cells.field.subtract((int) residue, 0);
  }
}
