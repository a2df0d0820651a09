package org.shardspark.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.testing.Samples;

/** The known answers come from another implementation, which replays SP1's proofs. */
class Poseidon2Test {
  @Test
  void permutesAsSp1Does() {
    int[] state = IntStream.range(0, Poseidon2.WIDTH).toArray();

    Poseidon2.of(KOALA_BEAR).permute(state);

    assertThat(state)
        .containsExactly(
            1028402160,
            1336023551,
            1247226230,
            452505083,
            576410521,
            24192935,
            496452173,
            951188711,
            1739107831,
            1383428939,
            1192826830,
            1741569479,
            278097016,
            868568656,
            1450886773,
            121831630);
  }

  @Test
  void aShortLastBlockKeepsTheOtherLanes() {
    int[] expected = {
      175824768, 1916321899, 1605251721, 1232084286, 9294698, 690605385, 188396646, 1750039632
    };

    assertThat(Poseidon2.of(KOALA_BEAR).hash(IntStream.rangeClosed(1, 10).toArray()))
        .isEqualTo(Digest.read(expected, 0));
  }

  @Test
  void compressionTruncatesThePermutationOfBothDigests() {
    int[] state = new Samples(1).cells(Poseidon2.WIDTH);
    Digest compressed =
        Poseidon2.of(KOALA_BEAR).compress(Digest.read(state, 0), Digest.read(state, Digest.LENGTH));

    Poseidon2.of(KOALA_BEAR).permute(state);

    assertThat(compressed).isEqualTo(Digest.read(state, 0));
  }
}
