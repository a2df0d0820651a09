package org.shardspark.internal.hash;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.util.Arrays;

/** The linear layers of {@link KoalaBearPoseidon2} on their own, on a canonical state. */
public final class KoalaBearLayers {
  private static final int OVER_TWO_TO_32 = KOALA_BEAR.inverse(KOALA_BEAR.power(2, Integer.SIZE));

  private KoalaBearLayers() {}

  public static void full(int[] state) {
    long[] lanes = new long[Poseidon2.WIDTH];
    Arrays.setAll(lanes, lane -> state[lane]);
    Poseidon2.externalLayer(lanes);
    Arrays.setAll(state, lane -> KOALA_BEAR.reduce(lanes[lane]));
  }

  /** See {@link KoalaBearPoseidon2#diagonalShift}. */
  public static void partial(int[] state) {
    long sum = 0;
    for (int lane : state) {
      sum += lane;
    }
    for (int lane = 0; lane < Poseidon2.WIDTH; lane++) {
      long own =
          lane == 0
              ? 2L * KOALA_BEAR.negate(state[0])
              : (long) state[lane] << KoalaBearPoseidon2.diagonalShift(lane);
      state[lane] = KOALA_BEAR.multiply(KOALA_BEAR.reduce(sum + own), OVER_TWO_TO_32);
    }
  }
}
