package org.shardspark.internal.sp1.compressed;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.shardspark.internal.hash.Digest;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.sp1.machine.VerifyingKey;

/** The names by which SP1 knows a key. */
public final class KeyDigests {
  private static final int BITS_PER_WORD = 31;

  private KeyDigests() {}

  /** SP1's {@code hash_koalabear}. */
  public static Digest of(VerifyingKey key) {
    int[] words =
        Stream.of(
                key.preprocessedCommitment().words(),
                key.startPc(),
                key.initialSum(),
                List.of(key.untrustedPrograms()))
            .flatMap(List::stream)
            .mapToInt(Integer::intValue)
            .toArray();
    return Poseidon2.of(KOALA_BEAR).hash(words);
  }

  public static String programKey(VerifyingKey key) {
    return programKey(of(key));
  }

  /** SP1's {@code bytes32}: the digest as a number, whose first word is the highest. */
  public static String programKey(Digest digest) {
    BigInteger number = BigInteger.ZERO;
    for (int word : digest.words()) {
      number = number.shiftLeft(BITS_PER_WORD).add(BigInteger.valueOf(word));
    }
    return "0x%064x".formatted(number);
  }
}
