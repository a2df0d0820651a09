package org.shardspark.internal.service.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import org.shardspark.internal.request.Goal;

/**
 * What a client has asked for.
 *
 * @param id gives access to the proof, so only that client is told it
 * @param keyHash the SDK's name for the program
 * @param programKey the name that contracts know
 * @param strategy the SDK's, which is only echoed
 * @param deadline in seconds since the epoch
 */
public record Order(
    String id,
    String signer,
    String keyHash,
    String programKey,
    Goal.Mode mode,
    int strategy,
    long deadline,
    long cycleLimit,
    Upload input,
    long acceptedMillis) {
  public static final int NAME_DIGITS = 16;

  /** The start of an id. Files, logs and pages use it, since it gives access to nothing. */
  public static String nameOf(String id) {
    return id.substring(0, NAME_DIGITS);
  }

  public static boolean couldName(String text) {
    return text.matches("[0-9a-f]{" + NAME_DIGITS + "}");
  }

  public String name() {
    return nameOf(id);
  }

  /** Its time does not show how much of a guess is right. */
  public boolean hasId(String guess) {
    return MessageDigest.isEqual(id.getBytes(US_ASCII), guess.getBytes(US_ASCII));
  }
}
