package org.shardspark.internal.hash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class KoalaBearVectorsTest {
  private final KoalaBearVectors vectors = new KoalaBearVectors(KoalaBearPoseidon2.INSTANCE);

  @Test
  void permuteAsScalarsDoOnExtremeStatesAndThoseThatFollow() {
    for (int value : new int[] {0, 1, KOALA_BEAR.p() / 2, KOALA_BEAR.p() - 1}) {
      int[] expected = new int[Poseidon2.WIDTH];
      Arrays.fill(expected, value);
      int[] actual = expected.clone();
      for (int i = 0; i < 2000; i++) {
        KoalaBearPoseidon2.INSTANCE.permuteScalars(expected);
        vectors.permute(actual);

        assertThat(actual).isEqualTo(expected);
      }
    }
  }
}
