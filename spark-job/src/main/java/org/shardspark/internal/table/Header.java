package org.shardspark.internal.table;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.shardspark.internal.failure.BadInputException;

/** The names of a table's columns, and where the wanted ones are among them. */
public final class Header {
  private static final int SHOWN_NAMES = 12;
  private static final int SHOWN_LENGTH = 60;
  private static final int MISSING = -1;
  private static final int REPEATED = -2;
  private static final Pattern SPACES = Pattern.compile("[\\h\\v]+");
  private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\v]");

  /** From the strictest on. */
  private static final List<UnaryOperator<String>> SPELLINGS =
      List.of(name -> name, Header::tidy, name -> tidy(name).toLowerCase(Locale.ROOT));

  private final List<String> names;
  private final List<String> wanted;
  private final int[] positions;

  public Header(List<String> names, List<String> wanted) {
    this.names = names;
    this.wanted = wanted;
    this.positions = new int[wanted.size()];
    Arrays.fill(positions, MISSING);
    SPELLINGS.forEach(this::match);
  }

  /** A user's text for a message of one line. */
  public static String quote(String text) {
    return '"' + UNSEEN.matcher(StringUtils.abbreviate(text, SHOWN_LENGTH)).replaceAll("?") + '"';
  }

  public static String list(List<String> names) {
    String shown =
        names.stream().limit(SHOWN_NAMES).map(Header::quote).collect(Collectors.joining(", "));
    return names.size() > SHOWN_NAMES
        ? shown + " and " + (names.size() - SHOWN_NAMES) + " more"
        : shown;
  }

  /** For each wanted column, its place among the names. {@code table} starts a sentence. */
  public int[] positions(String table) {
    if (!wantedAs(REPEATED).isEmpty()) {
      throw new BadInputException(
          "%s has more than one column %s. Rename or remove the others."
              .formatted(table, list(wantedAs(REPEATED))));
    }
    if (found() < wanted.size()) {
      throw lack(table);
    }
    return positions;
  }

  BadInputException lack(String table) {
    return new MissingColumnsException(
        "%s has no column %s. Add it, or rename one of those that it has: %s."
            .formatted(table, list(wantedAs(MISSING)), names.isEmpty() ? "none" : list(names)),
        wantedAs(MISSING));
  }

  /** How many of the wanted columns it has. */
  int found() {
    return wanted.size() - wantedAs(MISSING).size();
  }

  /** Of one wanted column, or negative. */
  int position(int column) {
    return positions[column];
  }

  /** Names that this spelling confuses are matched only by a stricter one. */
  private void match(UnaryOperator<String> spelling) {
    Map<String, Long> rivals =
        wanted.stream().distinct().collect(Collectors.groupingBy(spelling, Collectors.counting()));
    Map<String, Integer> places =
        IntStream.range(0, names.size())
            .boxed()
            .collect(
                Collectors.toMap(i -> spelling.apply(names.get(i)), i -> i, (a, b) -> REPEATED));
    for (int i = 0; i < positions.length; i++) {
      String name = spelling.apply(wanted.get(i));
      if (positions[i] == MISSING && rivals.getOrDefault(name, 0L) == 1) {
        positions[i] = places.getOrDefault(name, MISSING);
      }
    }
  }

  private List<String> wantedAs(int verdict) {
    return IntStream.range(0, positions.length)
        .filter(i -> positions[i] == verdict)
        .mapToObj(wanted::get)
        .toList();
  }

  private static String tidy(String name) {
    return Normalizer.normalize(SPACES.matcher(name).replaceAll(" ").strip(), Normalizer.Form.NFC);
  }
}
