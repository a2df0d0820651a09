package org.shardspark.internal.table;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.shardspark.internal.failure.BadInputException;

/** The rows of a CSV file. Whatever might drop a row or shift a cell unseen is refused. */
final class CsvRows implements Rows {
  private final TableFile file;
  private final CsvRecords records;
  private final int[] positions;
  private final int width;
  private List<String> record = List.of();
  private long row = -1;

  private CsvRows(TableFile file, CsvHeader header, List<String> wanted) {
    this.file = file;
    this.positions = new Header(header.names(), wanted).positions(file.toString());
    this.width = usedWidth(header.names());
    this.records = new CsvRecords(file, header.separator());
  }

  static CsvRows open(TableFile file, List<String> wanted) {
    CsvHeader header = CsvHeader.find(file, wanted);
    CsvRows rows = new CsvRows(file, header, wanted);
    try {
      rows.skip(header);
      return rows;
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  static boolean isBlank(List<String> record) {
    return usedWidth(record) == 0;
  }

  @Override
  public boolean next() {
    long firstLine = 0;
    for (List<String> next = records.next(); next != null; next = records.next()) {
      firstLine = firstLine == 0 ? records.line() : firstLine;
      if (!isBlank(next)) {
        record = next;
        row++;
        checkShape(firstLine);
        return true;
      }
    }
    return false;
  }

  @Override
  public long cell(int column) {
    int position = positions[column];
    return TextCells.read(position < record.size() ? record.get(position) : "");
  }

  @Override
  public Optional<String> place() {
    return Optional.of(file + ", line " + records.line() + " (row " + row + ")");
  }

  @Override
  public void close() {
    records.close();
  }

  private void skip(CsvHeader header) {
    for (int index = 0; index <= header.record(); index++) {
      record = Objects.requireNonNullElse(records.next(), List.of());
      if (index < header.record()
          && IntStream.range(0, positions.length).allMatch(this::isNumber)) {
        throw bad(records.line(), "this row is above the header. Move the header to the top.");
      }
    }
  }

  private boolean isNumber(int column) {
    try {
      long unused = cell(column);
      return true;
    } catch (BadCell e) {
      return false;
    }
  }

  /** {@code firstLine} is the one after the last row. */
  private void checkShape(long firstLine) {
    if (width == 1 && firstLine < records.line()) {
      throw bad(
          firstLine,
          "the line is blank, which in a table of one column may be an empty cell in row "
              + row
              + ". Write 0, or remove it.");
    }
    if (usedWidth(record) > width) {
      throw bad(
          records.line(),
          "the row has %s cells, and the header %s. Remove any thousands separator, or name every column."
              .formatted(usedWidth(record), width));
    }
    for (String cell : record) {
      if (holdsARow(cell)) {
        throw bad(records.line(), "a quote is not closed, and takes in the next rows. Close it.");
      }
    }
  }

  private boolean holdsARow(String cell) {
    return cell.indexOf('\n') >= 0
        && cell.lines()
            .skip(1)
            .anyMatch(line -> StringUtils.countMatches(line, records.separator()) >= width - 1);
  }

  private BadInputException bad(long line, String problem) {
    return new BadInputException(file + ", line " + line + ": " + problem);
  }

  /** Without the empty cells at its end. */
  private static int usedWidth(List<String> record) {
    int width = record.size();
    while (width > 0 && record.get(width - 1).isBlank()) {
      width--;
    }
    return width;
  }
}
