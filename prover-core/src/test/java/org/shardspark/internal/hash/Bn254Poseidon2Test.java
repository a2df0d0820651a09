package org.shardspark.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.testing.Samples;
import org.shardspark.internal.testing.plain.PlainBn254;
import org.shardspark.internal.transcript.Challenger;

class Bn254Poseidon2Test {
  private static final Hashing HASHING = Bn254Poseidon2.INSTANCE;
  private static final BigInteger R = Modulus.BN254.prime;

  /** The answer is the one that SP1 tests its gnark circuit with. */
  @Test
  void permutesZerosAsSp1Does() {
    int[] state = HASHING.zeroState();

    HASHING.permute(state);

    assertThat(
            IntStream.range(0, 3).mapToObj(lane -> Bn254Poseidon2.lane(state, lane).toString(16)))
        .containsExactly(
            "2ed1da00b14d635bd35b88ab49390d5c13c90da7e9e3a5f1ea69cd87a0aa3e82",
            "1e21e979cc3fd844b88c2016fd18f4db07a698aa27deca67ca509f5b0a4480d0",
            "2c40d0115da2c9b55553b231be55295f411e628ed0cd0e187917066515f0a060");
  }

  @Test
  void permutesAsInWholeNumbersFromTheGreatestState() {
    List<BigInteger> expected = Collections.nCopies(3, R.subtract(BigInteger.ONE));
    int[] state = PlainBn254.words(expected);

    for (int step = 0; step < 50; step++) {
      HASHING.permute(state);
      expected = PlainBn254.permute(expected);
      assertThat(state).isEqualTo(PlainBn254.words(expected));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 9, 15, 16, 17, 23, 24, 25, 32, 33})
  void hashesAndSamplesAsInWholeNumbers(int length) {
    int[] values = new Samples(KOALA_BEAR, length).cells(length);
    Challenger challenger = new Challenger(HASHING);
    Arrays.stream(values).forEach(challenger::observe);

    assertThat(HASHING.hash(values)).isEqualTo(PlainBn254.hash(values));
    List<BigInteger> state = PlainBn254.sponge(values);
    for (int block = 0; block < 2; block++, state = PlainBn254.permute(state)) {
      int[] samples = PlainBn254.split(state.subList(0, 2));
      for (int i = samples.length - 1; i >= 0; i--) {
        assertThat(challenger.sampleBase()).isEqualTo(samples[i]);
      }
    }
  }

  @Test
  void compressesTwoLanesAndAZero() {
    List<BigInteger> state = List.of(R.shiftRight(1), R.subtract(BigInteger.TWO), BigInteger.ZERO);

    assertThat(HASHING.compress(digest(state.get(0)), digest(state.get(1))))
        .isEqualTo(digest(PlainBn254.permute(state).get(0)));
  }

  @Test
  void aTranscriptObservesFourElementsOfADigest() {
    BigInteger number = R.subtract(BigInteger.ONE);
    List<Integer> observed = new ArrayList<>();

    new Challenger(HASHING, (sampled, word) -> observed.add(word)).observe(digest(number));

    assertThat(observed)
        .isEqualTo(Arrays.stream(PlainBn254.split(List.of(number))).boxed().toList());
  }

  @Test
  void aDigestIsCanonicalBelowTheModulus() {
    assertThat(Bn254Poseidon2.isCanonical(digest(R.subtract(BigInteger.ONE)))).isTrue();
    assertThat(Bn254Poseidon2.isCanonical(digest(R))).isFalse();
    assertThat(Bn254Poseidon2.isCanonical(digest(BigInteger.ONE.shiftLeft(255)))).isFalse();
  }

  private static Digest digest(BigInteger number) {
    return Digest.read(PlainBn254.words(List.of(number)), 0);
  }
}
