package org.shardspark.internal.cpu.derive;

import java.util.Arrays;
import org.shardspark.internal.air.Affine;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.Residues;

/** Evaluates affine forms on the rows of a strip, for one thread. */
final class FormReader {
  private final Cells cells;
  private final Residues residues;
  private final double[] column = new double[Strip.MAX_ROWS];

  FormReader(Cells cells) {
    this.cells = cells;
    this.residues = new Residues(cells.field);
  }

  /** Gives residues between −p and p, of which only 0 stands for zero. */
  void read(Strip<?> strip, Affine form, double[] values) {
    Arrays.fill(values, 0, strip.rows(), form.constant());
    for (int term = 0; term < form.columns().length; term++) {
      long first = strip.sender().cell(strip.first(), form.columns()[term]);
      cells.read(first, 1, column, 0, strip.rows());
      residues.addMultiple(values, values, form.weights()[term], column, strip.rows());
    }
  }

  int canonical(double residue) {
    return cells.field.subtract((int) residue, 0);
  }
}
