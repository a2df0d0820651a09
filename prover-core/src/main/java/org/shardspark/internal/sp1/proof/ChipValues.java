package org.shardspark.internal.sp1.proof;

import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Ext;

/** The values of one chip's columns at a point. */
public record ChipValues(String chip, List<Ext> preprocessed, List<Ext> main) {
  /** From the values of all its columns, numbered as in {@link Chip}. */
  public static ChipValues of(Chip chip, List<Ext> columns) {
    return new ChipValues(
        chip.name(),
        columns.subList(chip.mainWidth(), chip.width()),
        columns.subList(0, chip.mainWidth()));
  }

  public Ext column(int column) {
    return column < main.size() ? main.get(column) : preprocessed.get(column - main.size());
  }
}
