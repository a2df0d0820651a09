package org.shardspark.internal.system;

import java.util.List;
import org.shardspark.internal.failure.InvalidException;
import org.shardspark.internal.hash.OutputHasher;

/**
 * What a compressed proof or a wrap proof says of a run. The checks throw {@link InvalidException}.
 *
 * @param programKey as {@link KeyRules#programKey}, in lower case
 * @param outputDigest a byte in each element
 */
public record RunClaim(String programKey, List<Integer> outputDigest, int exitCode) {
  public void requireSuccess() {
    if (exitCode != 0) {
      throw new InvalidException(
          "The proof is of a run that failed, with exit code %s.".formatted(exitCode));
    }
  }

  public void requireProgram(String trustedKey) {
    if (!programKey.equalsIgnoreCase(trustedKey)) {
      throw new InvalidException(
          "The proof is of another program: its program key is %s, and the trusted one is %s."
              .formatted(programKey, trustedKey));
    }
  }

  public void requireOutput(byte[] output) {
    if (!OutputHasher.hashesTo(outputDigest, output)) {
      throw new InvalidException("The output is not the one that the program committed.");
    }
  }
}
