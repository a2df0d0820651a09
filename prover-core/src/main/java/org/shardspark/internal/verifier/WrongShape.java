package org.shardspark.internal.verifier;

import org.shardspark.internal.failure.InvalidException;

/** The rejections that come before any algebra. */
public final class WrongShape {
  private WrongShape() {}

  public static void expect(String what, int count, int expected) {
    if (count != expected) {
      throw because("it has " + count + " " + what + " in place of " + expected);
    }
  }

  /** The cause has no capital and no full stop. */
  public static InvalidException because(String cause) {
    return new InvalidException("The proof has the wrong shape: " + cause + ".");
  }
}
