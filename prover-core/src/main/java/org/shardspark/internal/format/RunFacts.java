package org.shardspark.internal.format;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a manifest says of the run that was proved. An own AIR has none of it.
 *
 * @param cycles as the prover counted them. No proof vouches for them
 * @param programKey {@code 0x} and 64 hexadecimal digits
 * @param outputDigest the one that the program committed to, in hexadecimal
 * @param output in hexadecimal, if it has at most {@link #MAX_OUTPUT_BYTES}. It is whole or absent,
 *     since a verifier could not hold a part of it to the digest
 */
public record RunFacts(
    OptionalLong cycles,
    Optional<String> programKey,
    Optional<String> outputDigest,
    Optional<String> output) {
  public static final int MAX_OUTPUT_BYTES = 1024;

  public static final RunFacts NONE =
      new RunFacts(OptionalLong.empty(), Optional.empty(), Optional.empty(), Optional.empty());
}
