package org.shardspark.internal.format;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The digests by which an index names files. */
public final class Sha256 {
  static final int BYTES = 32;

  private Sha256() {}

  /** In lower-case hexadecimal. */
  public static String of(byte[] bytes) {
    return hex(start().digest(bytes));
  }

  static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java platform has SHA-256", e);
    }
  }

  static String hex(byte[] digest) {
    return HexFormat.of().formatHex(digest);
  }

  public static void requireListed(String digest, String listed) {
    MalformedException.require(
        digest.equals(listed),
        "its digest is not the one in the index, so it was changed, saved again or replaced");
  }
}
