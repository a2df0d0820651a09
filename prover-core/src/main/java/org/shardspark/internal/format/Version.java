package org.shardspark.internal.format;

/** The versions of the formats in {@code docs/formats.md}. */
public final class Version {
  public static final int FIRST = 1;

  /** That of a machine with links. Readers that would not check them refuse it. */
  public static final int LINKED = 2;

  private Version() {}

  public static void requireLinked(int version) {
    MalformedException.require(
        version == LINKED, "it has links, which need \"version\": " + LINKED);
  }

  static int check(int version) {
    return check(version, FIRST);
  }

  static int check(int version, int newest) {
    if (version < FIRST || version > newest) {
      String known = newest == FIRST ? "version 1" : "versions 1 to " + newest;
      throw new MalformedException(
          "it has version " + version + ", and this release reads only " + known);
    }
    return version;
  }
}
