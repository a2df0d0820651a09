package org.shardspark.internal.table;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.shardspark.internal.failure.BadInputException;

/** A table in the driver's memory. */
public record MemorySource(List<MemoryColumn> columns) implements Source.Local {
  public List<String> names() {
    return columns.stream().map(MemoryColumn::name).toList();
  }

  @Override
  public List<Part> parts(List<String> wanted) {
    MemoryColumn[] chosen =
        Arrays.stream(new Header(names(), wanted).positions("The table"))
            .mapToObj(columns::get)
            .toArray(MemoryColumn[]::new);
    for (MemoryColumn column : chosen) {
      if (column.height() != chosen[0].height()) {
        throw new BadInputException(
            "Column %s has %s rows, and column %s has %s. Give all columns one height."
                .formatted(
                    Header.quote(chosen[0].name()),
                    chosen[0].height(),
                    Header.quote(column.name()),
                    column.height()));
      }
    }
    return List.of(new Part(0, () -> new Cursor(chosen)));
  }

  private static final class Cursor implements Rows {
    private final MemoryColumn[] columns;
    private int row = -1;

    Cursor(MemoryColumn[] columns) {
      this.columns = columns;
    }

    @Override
    public boolean next() {
      return ++row < columns[0].height();
    }

    @Override
    public long cell(int column) {
      return columns[column].cells().applyAsLong(row);
    }

    @Override
    public Optional<String> place() {
      return Optional.of("Row " + row);
    }
  }
}
