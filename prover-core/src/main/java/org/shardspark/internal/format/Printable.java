package org.shardspark.internal.format;

import java.util.regex.Pattern;

/** Text from a file, without what would break a line or drive a terminal. */
public final class Printable {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  public static String of(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }
}
