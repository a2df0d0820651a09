package org.shardspark.internal.format;

/** The version of every format in {@code docs/formats.md}. */
final class Version {
  static final int CURRENT = 1;

  private Version() {}

  static int check(int version) {
    if (version != CURRENT) {
      throw new MalformedException(
          "it has version " + version + ", and this release reads only version " + CURRENT);
    }
    return version;
  }
}
