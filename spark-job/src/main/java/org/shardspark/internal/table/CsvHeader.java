package org.shardspark.internal.table;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.failure.BadInputException;

/**
 * The header of a CSV file: the first record that names all wanted columns, with the first
 * separator that gives one. What is above it is a title.
 *
 * @param record how many records are above it
 */
record CsvHeader(char separator, int record, List<String> names) {
  private static final int MAX_RECORDS = 100;
  private static final String SEPARATORS = ",;\t|";

  /** Excel's way to declare another. */
  private static final Pattern DECLARATION = Pattern.compile("(?i)sep=([^\"\\n])");

  static CsvHeader find(TableFile file, List<String> wanted) {
    Search search = new Search(file, wanted);
    for (int i = 0; i < search.separators.length(); i++) {
      Optional<CsvHeader> header = search.with(search.separators.charAt(i));
      if (header.isPresent()) {
        return header.get();
      }
    }
    throw search.failure();
  }

  private static final class Search {
    private final TableFile file;
    private final List<String> wanted;
    private final StringBuilder separators = new StringBuilder(SEPARATORS);
    private List<String> nearest = List.of();
    private int nearestFound;
    private long nearestLine;
    private @Nullable BadInputException unreadable;

    Search(TableFile file, List<String> wanted) {
      this.file = file;
      this.wanted = wanted;
    }

    Optional<CsvHeader> with(char separator) {
      try (CsvRecords records = new CsvRecords(file, separator)) {
        for (int index = 0; index < MAX_RECORDS; index++) {
          List<String> record = records.next();
          if (record == null) {
            break;
          }
          if (consider(record, records.line()) == wanted.size()) {
            return Optional.of(new CsvHeader(separator, index, record));
          }
        }
      } catch (BadInputException e) {
        // A wrong separator may make one cell of a whole line.
        unreadable = e;
      }
      return Optional.empty();
    }

    private int consider(List<String> record, long line) {
      Matcher declared = DECLARATION.matcher(String.join("", record));
      if (line == 1 && declared.matches() && separators.indexOf(declared.group(1)) < 0) {
        separators.append(declared.group(1));
      }
      int found = new Header(record, wanted).found();
      if (found > nearestFound || (nearest.isEmpty() && !CsvRows.isBlank(record))) {
        nearest = record;
        nearestFound = found;
        nearestLine = line;
      }
      return found;
    }

    BadInputException failure() {
      if (nearestFound == 0 && unreadable != null) {
        return unreadable;
      }
      if (nearest.isEmpty()) {
        return new BadInputException(file + " is empty. Give it a header and rows.");
      }
      if (String.join("", nearest).contains("\uFFFD")) {
        return new BadInputException(
            "%s, line %s is not in UTF-8, and lacks some of the columns %s. Save it as CSV in UTF-8."
                .formatted(file, nearestLine, Header.list(wanted)));
      }
      if (nearestFound > 0) {
        return new Header(nearest, wanted).lack("%s, line %s".formatted(file, nearestLine));
      }
      return new BadInputException(
          "%s has no header in its first %s lines, and starts with %s. Add one that names %s, with commas, semicolons or tabs between them."
              .formatted(file, MAX_RECORDS, Header.list(nearest), Header.list(wanted)));
    }
  }
}
