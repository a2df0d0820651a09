package org.shardspark.internal.openvm.compressed;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.math.BigInteger;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.openvm.machine.VerifyingKey;

/** OpenVM's commitments, and how its files and its contracts spell them. */
public final class Commits {
  private static final BigInteger P = BigInteger.valueOf(BABY_BEAR.p());
  private static final Pattern NUMBER = Pattern.compile("(?:0x)?(\\p{XDigit}{64})");

  static final Digest ZERO = Digest.read(new int[Digest.LENGTH], 0);

  private Commits() {}

  /** Of an executable: the root of its instructions, and the state that it starts in. */
  public static Digest ofProgram(Digest instructions, VerifyingKey.Start start) {
    Poseidon2 poseidon = Poseidon2.of(BABY_BEAR);
    return poseidon.compress(
        poseidon.compress(leaf(instructions), leaf(start.memoryRoot())), poseidon.hash(start.pc()));
  }

  /** The hash of 8 cells of the memory. */
  static Digest leaf(Digest cells) {
    return Poseidon2.of(BABY_BEAR).compress(cells, ZERO);
  }

  /** The number Σ word[i]·p^i, as {@code 0x} and 64 hexadecimal digits. */
  public static String spell(Digest digest) {
    BigInteger number = BigInteger.ZERO;
    for (int i = Digest.LENGTH - 1; i >= 0; i--) {
      number = number.multiply(P).add(BigInteger.valueOf(digest.word(i)));
    }
    return "0x%064x".formatted(number);
  }

  /** None for any other text, or for a number of p^8 or more. */
  public static Optional<Digest> parse(String text) {
    Matcher digits = NUMBER.matcher(text);
    if (!digits.matches()) {
      return Optional.empty();
    }
    BigInteger rest = new BigInteger(digits.group(1), 16);
    int[] words = new int[Digest.LENGTH];
    for (int i = 0; i < words.length; i++) {
      words[i] = rest.mod(P).intValue();
      rest = rest.divide(P);
    }
    return rest.signum() == 0 ? Optional.of(Digest.read(words, 0)) : Optional.empty();
  }
}
