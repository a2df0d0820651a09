package org.shardspark.internal.storage;

import java.util.Comparator;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Orders names as people do: {@code block-9} comes before {@code block-10}. */
public final class NaturalOrder {
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");

  public static final Comparator<String> OF_NAMES =
      Comparator.comparing(NaturalOrder::key).thenComparing(Comparator.naturalOrder());

  private NaturalOrder() {}

  private static String key(String name) {
    return DIGITS.matcher(name).replaceAll(NaturalOrder::withLength);
  }

  /** Of two numbers without leading zeros, the longer is the greater. */
  private static String withLength(MatchResult number) {
    String digits = StringUtils.stripStart(number.group(), "0");
    return String.format(Locale.ROOT, "%04d%s", digits.length(), digits);
  }
}
