package org.shardspark.internal.hash;

import static org.shardspark.internal.field.Field.BABY_BEAR;

import java.util.Arrays;

/**
 * OpenVM's permutation, whose S-box is x⁷. Inside it a lane holds x·2^32, signed and not fully
 * reduced.
 */
public final class BabyBearPoseidon2 extends Poseidon2 {
  private static final String FULL_CONSTANTS =
      """
      69cbb6af 46ad93f9 60a00f4e 6b1297cd 23189afe 732e7bef 72c246de 2c941900
      0557eede 1580496f 3a3ea77b 54f3f271 0f49b029 47872fe1 221e2e36 1ab7202e
      487779a6 3851c9d8 38dc17c0 209f8849 268dcee8 350c48da 5b9ad32e 0523272b
      3f89055b 01e894b2 13ddedde 1b2ef334 7507d8b4 6ceeb94e 52eb6ba2 50642905
      05453f3f 06349efc 6922787c 04bfff9c 768c714a 3e9ff21a 15737c9c 2229c807
      0d47f88c 097e0ecc 27eadba0 2d7d29e4 3502aaa0 0f475fd7 29fbda49 018afffd
      0315b618 6d4497d1 1b171d9e 52861abd 2e5d0501 3ec8646c 6e5f250a 148ae8e6
      17f5fa4a 3e66d284 0051aa3b 483f7913 2cfe5f15 023427ca 2cc78315 1e36ea47
      7290a80d 6f7e5329 598ec8a8 76a859a0 6559e868 657b83af 13271d3f 1f876063
      0aeeae37 706e9ca6 46400cee 72a05c26 2c589c9e 20bd37a7 6a2d3d10 20523767
      5b8fe9c4 2aa501d6 1e01ac3e 1448bc54 5ce5ad1c 4918a14d 2c46a83f 4fcf6876
      61d8d5c8 6ddf4ff9 11fda4d3 02933a8f 170eaf81 5a9c314f 49a12590 35ec52a1
      58eb1611 5e481e65 367125c9 0eba33ba 1fc28ded 066399ad 0cbec0ea 75fd1af0
      50f5bf4e 643d5f41 6f4fe718 5b3cbbde 1e3afb3e 296fb027 45e1547b 4a8db2ab
      59986d19 30bcdfa3 1db63932 1d7c2824 53b33681 0673b747 038a98a3 2c5bce60
      351979cd 5008fb73 547bca78 711af481 3f93bf64 644d987b 3c8bcd87 608758b8
      """;

  private static final String PARTIAL_CONSTANTS =
      """
      5a8053c0 693be639 3858867d 19334f6b 128f0fd8 4e2b1ccb 61210ce0 3c318939
      0b5b2f22 2edb11d5 213effdf 0cac4606 241af16d
      """;

  /** The internal layer is s_i ← Σs + d_i·s_i, where d_i is a numerator over a power of two. */
  private static final int[] NUMERATORS = {-2, 1, 2, 1, 3, 4, -1, -3, -4, 1, 1, 1, 1, -1, -1, -1};

  private static final int[] LOG_DENOMINATORS = {0, 0, 0, 1, 0, 0, 1, 0, 0, 8, 2, 3, 27, 8, 4, 27};

  private static final int P = BABY_BEAR.p();

  /** p^−1 mod 2^32. */
  private static final int P_INVERSE = 0x88000001;

  private static final long R = BABY_BEAR.power(2, Integer.SIZE);

  private static final long RECIPROCAL = (1L << 53) / P;

  static final Poseidon2 INSTANCE = new BabyBearPoseidon2();

  private final long[] scaledFullConstants = new long[FULL_ROUNDS * WIDTH];
  private final long[] scaledPartialConstants = new long[partialRounds()];
  private final long[] scaledDiagonal = new long[WIDTH];

  private BabyBearPoseidon2() {
    super(BABY_BEAR, FULL_CONSTANTS, PARTIAL_CONSTANTS);
    Arrays.setAll(scaledFullConstants, i -> scaled(fullRoundConstant(i / WIDTH, i % WIDTH)));
    Arrays.setAll(scaledPartialConstants, round -> scaled(partialRoundConstant(round)));
    Arrays.setAll(scaledDiagonal, lane -> scaled(diagonal(lane)));
  }

  public static int diagonal(int lane) {
    return BABY_BEAR.divide(Math.floorMod(NUMERATORS[lane], P), 1 << LOG_DENOMINATORS[lane]);
  }

  @Override
  public void permute(int[] state) {
    long[] lanes = new long[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      lanes[i] = scaled(state[i]);
    }
    externalLayer(lanes);
    fullRounds(lanes, 0);
    for (int i = 0; i < WIDTH; i++) {
      lanes[i] = shrink(lanes[i]);
    }
    for (long constant : scaledPartialConstants) {
      partialRound(lanes, constant);
    }
    fullRounds(lanes, FULL_ROUNDS / 2);
    for (int i = 0; i < WIDTH; i++) {
      state[i] = Math.floorMod(divideByTwoTo32(lanes[i]), P);
    }
  }

  private void fullRounds(long[] lanes, int first) {
    for (int round = first; round < first + FULL_ROUNDS / 2; round++) {
      for (int i = 0; i < WIDTH; i++) {
        lanes[i] = seventhPower(lanes[i] + scaledFullConstants[round * WIDTH + i]);
      }
      externalLayer(lanes);
    }
  }

  /** Lanes enter and leave below 2^32 in size. */
  private void partialRound(long[] lanes, long constant) {
    lanes[0] = seventhPower(lanes[0] + constant);
    long sum = 0;
    for (long lane : lanes) {
      sum += lane;
    }
    sum = shrink(sum);
    for (int i = 0; i < WIDTH; i++) {
      lanes[i] = sum + divideByTwoTo32(lanes[i] * scaledDiagonal[i]);
    }
  }

  private static long seventhPower(long value) {
    long x = shrink(value);
    long square = divideByTwoTo32(x * x);
    return divideByTwoTo32(divideByTwoTo32(square * x) * divideByTwoTo32(square * square));
  }

  /** Between −p/2 and p/2. */
  private static long scaled(int value) {
    return shrink(BABY_BEAR.reduce(value * R));
  }

  /** Less the nearest multiple of p, or nearly: from below 2^38 in size to below 0.51·p. */
  private static long shrink(long value) {
    return value - ((value * RECIPROCAL + (1L << 52)) >> 53) * P;
  }

  /** Montgomery's reduction. Below 2^62 in size, a value comes out below 2^31. */
  private static long divideByTwoTo32(long value) {
    int quotient = (int) value * P_INVERSE;
    return (value - (long) quotient * P) >> 32;
  }
}
