package org.shardspark.internal.rows;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.air.Chip;

/**
 * Finds a chip's main columns by name. If the machine's file has no names for them, each new name
 * stands for the next column, until the index is closed.
 */
final class ColumnIndex {
  private final Chip chip;
  private final Map<String, Integer> columns = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private boolean open;

  ColumnIndex(Chip chip) {
    this.chip = chip;
    chip.columnNames().main().forEach(name -> columns.put(name, add(name)));
    this.open = columns.isEmpty();
  }

  int of(String name) {
    Integer column = open ? columns.computeIfAbsent(name, this::add) : columns.get(name);
    if (column == null) {
      throw new IllegalArgumentException("Chip %s has no column %s.".formatted(chip, name));
    }
    return column;
  }

  /** One that has no name yet is called as in a check's report. */
  String nameOf(int column) {
    return column < names.size() ? names.get(column) : "main[" + column + "]";
  }

  List<String> close() {
    open = false;
    if (columns.size() != chip.mainWidth()) {
      throw new IllegalArgumentException(
          "Chip %s has %d columns, but its row program names %d."
              .formatted(chip, chip.mainWidth(), columns.size()));
    }
    return List.copyOf(names);
  }

  private int add(String name) {
    names.add(name);
    return names.size() - 1;
  }
}
