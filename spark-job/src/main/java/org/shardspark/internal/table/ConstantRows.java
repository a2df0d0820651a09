package org.shardspark.internal.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file's rows, with the columns that Spark has moved into the names of its folders. */
final class ConstantRows implements Rows {
  private final List<String> values;
  private final Header constants;
  private final int[] inFile;
  private final Rows file;

  private ConstantRows(Map<String, String> byName, List<String> columns, TableFile source) {
    this.values = List.copyOf(byName.values());
    this.constants = new Header(List.copyOf(byName.keySet()), columns);
    this.inFile = new int[columns.size()];
    List<String> others = new ArrayList<>();
    for (int column = 0; column < inFile.length; column++) {
      if (constants.position(column) < 0) {
        inFile[column] = others.size();
        others.add(columns.get(column));
      }
    }
    // With no column of its own, nothing would mark the file's header.
    this.file = source.rows(others.isEmpty() ? columns : others);
  }

  static Rows of(Map<String, String> constants, List<String> columns, TableFile file) {
    return constants.isEmpty() ? file.rows(columns) : new ConstantRows(constants, columns, file);
  }

  @Override
  public boolean next() {
    return file.next();
  }

  @Override
  public long cell(int column) {
    int constant = constants.position(column);
    return constant < 0 ? file.cell(inFile[column]) : TextCells.read(values.get(constant));
  }

  @Override
  public Optional<String> place() {
    return file.place();
  }

  @Override
  public void close() {
    file.close();
  }
}
