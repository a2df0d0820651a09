package org.shardspark.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.testing.Samples;

/**
 * KoalaBear's known answers come from another implementation, which replays SP1's proofs.
 * BabyBear's come from {@code default_babybear_poseidon2_16} of p3-baby-bear 0.4.3, which OpenVM
 * uses.
 */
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
  void permutesAsOpenVmDoes() {
    int[] counting = IntStream.range(0, Poseidon2.WIDTH).toArray();
    int[] largest = IntStream.generate(() -> BABY_BEAR.p() - 1).limit(Poseidon2.WIDTH).toArray();

    Poseidon2.of(BABY_BEAR).permute(counting);
    Poseidon2.of(BABY_BEAR).permute(largest);

    assertThat(counting)
        .containsExactly(
            1906786279,
            1737026427,
            1959749225,
            700325316,
            1638050605,
            1021608788,
            1726691001,
            1761127344,
            1552405120,
            417318995,
            36799261,
            1215172152,
            614923223,
            1300746575,
            957311597,
            304856115);
    assertThat(largest)
        .containsExactly(
            1233564084,
            138281517,
            1431982993,
            585402190,
            417047365,
            1462994434,
            584596381,
            883853858,
            1957702061,
            1422117949,
            1077349319,
            355468137,
            1629297269,
            17043753,
            1065643784,
            679123220);
  }

  @Test
  void hashesAsOpenVmDoes() {
    int[] expected = {
      87136126, 1960160520, 1843710888, 1025622754, 1310518341, 1155505785, 1992950343, 1745347503
    };

    assertThat(Poseidon2.of(BABY_BEAR).hash(IntStream.rangeClosed(1, 10).toArray()))
        .isEqualTo(Digest.read(expected, 0));
  }

  @ParameterizedTest
  @EnumSource(Field.class)
  void compressionTruncatesThePermutationOfBothDigests(Field field) {
    int[] state = new Samples(field, 1).cells(Poseidon2.WIDTH);
    Digest compressed =
        Poseidon2.of(field).compress(Digest.read(state, 0), Digest.read(state, Digest.LENGTH));

    Poseidon2.of(field).permute(state);

    assertThat(compressed).isEqualTo(Digest.read(state, 0));
  }
}
