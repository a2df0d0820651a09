package org.shardspark.internal.hash;

import java.util.Arrays;
import org.shardspark.internal.field.KoalaBear;

/** SP1's Poseidon2 permutation over KoalaBear: width 16, S-box x³. */
public final class Poseidon2 {
  public static final int WIDTH = 16;
  public static final int FULL_ROUNDS = 8;
  public static final int PARTIAL_ROUNDS = 20;

  /**
   * The internal layer is s_i ← 2^−32·(Σs + d_i·s_i), with d_0 = −2 and d_i = 2^shift(i) otherwise.
   */
  public static int diagonalShift(int lane) {
    return lane == WIDTH - 1 ? lane : lane - 1;
  }

  private static final int[][] FULL_CONSTANTS = {
    {
      0x7ee56a48,
      0x11367045,
      0x12e41941,
      0x7ebbc12b,
      0x1970b7d5,
      0x662b60e8,
      0x3e4990c6,
      0x679f91f5,
      0x350813bb,
      0x00874ad4,
      0x28a0081a,
      0x18fa5872,
      0x5f25b071,
      0x5e5d5998,
      0x5e6fd3e7,
      0x5b2e2660
    },
    {
      0x6f1837bf,
      0x3fe6182b,
      0x1edd7ac5,
      0x57470d00,
      0x43d486d5,
      0x1982c70f,
      0x0ea53af9,
      0x61d6165b,
      0x51639c00,
      0x2dec352c,
      0x2950e531,
      0x2d2cb947,
      0x08256cef,
      0x1a0109f6,
      0x1f51faf3,
      0x5cef1c62
    },
    {
      0x3d65e50e,
      0x33d91626,
      0x133d5a1e,
      0x0ff49b0d,
      0x38900cd1,
      0x2c22cc3f,
      0x28852bb2,
      0x06c65a02,
      0x7b2cf7bc,
      0x68016e1a,
      0x15e16bc0,
      0x5248149a,
      0x6dd212a0,
      0x18d6830a,
      0x5001be82,
      0x64dac34e
    },
    {
      0x5902b287,
      0x426583a0,
      0x0c921632,
      0x3fe028a5,
      0x245f8e49,
      0x43bb297e,
      0x7873dbd9,
      0x3cc987df,
      0x286bb4ce,
      0x640a8dcd,
      0x512a8e36,
      0x03a4cf55,
      0x481837a2,
      0x03d6da84,
      0x73726ac7,
      0x760e7fdf
    },
    {
      0x43e7dc24,
      0x259a5d61,
      0x27e85a3b,
      0x1b9133fa,
      0x343e5628,
      0x485cd4c2,
      0x16e269f5,
      0x165b60c6,
      0x25f683d9,
      0x124f81f9,
      0x174331f9,
      0x77344dc5,
      0x5a821dba,
      0x5fc4177f,
      0x54153bf5,
      0x5e3f1194
    },
    {
      0x3bdbf191,
      0x088c84a3,
      0x68256c9b,
      0x3c90bbc6,
      0x6846166a,
      0x03f4238d,
      0x463335fb,
      0x5e3d3551,
      0x6e59ae6f,
      0x32d06cc0,
      0x596293f3,
      0x6c87edb2,
      0x08fc60b5,
      0x34bcca80,
      0x24f007f3,
      0x62731c6f
    },
    {
      0x1e1db6c6,
      0x0ca409bb,
      0x585c1e78,
      0x56e94edc,
      0x16d22734,
      0x18e11467,
      0x7b2c3730,
      0x770075e4,
      0x35d1b18c,
      0x22be3db5,
      0x4fb1fbb7,
      0x477cb3ed,
      0x7d5311c6,
      0x5b62ae7d,
      0x559c5fa8,
      0x77f15048
    },
    {
      0x3211570b,
      0x490fef6a,
      0x77ec311f,
      0x2247171b,
      0x4e0ac711,
      0x2edf69c9,
      0x3b5a8850,
      0x65809421,
      0x5619b4aa,
      0x362019a7,
      0x6bf9d4ed,
      0x5b413dff,
      0x617e181e,
      0x5e7ab57b,
      0x33ad7833,
      0x3466c7ca
    }
  };

  private static final int[] PARTIAL_CONSTANTS = {
    0x54dfeb5d,
    0x7d40afd6,
    0x722cb316,
    0x106a4573,
    0x45a7ccdb,
    0x44061375,
    0x154077a5,
    0x45744faa,
    0x4eb5e5ee,
    0x3794e83f,
    0x47c7093c,
    0x5694903c,
    0x69cb6299,
    0x373df84c,
    0x46a0df58,
    0x46b8758a,
    0x3241ebcb,
    0x0b09d233,
    0x1af42357,
    0x1e66cec2
  };

  /** p^−1 mod 2^32. */
  private static final int P_INVERSE = 0x81000001;

  /**
   * Inside the permutation a lane holds x·2^68, signed and not fully reduced. That scale survives
   * {@link #cube}, whose reductions divide by 2^(3·24 + 2·32).
   */
  private static final int LOG_SCALE = 68;

  private static final long SCALE_IN = KoalaBear.power(2, LOG_SCALE + 32);
  private static final long SCALE_OUT = KoalaBear.inverse(KoalaBear.power(2, LOG_SCALE - 24));
  private static final int[][] SCALED_FULL_CONSTANTS =
      Arrays.stream(FULL_CONSTANTS).map(Poseidon2::scaled).toArray(int[][]::new);
  private static final int[] SCALED_PARTIAL_CONSTANTS = scaled(PARTIAL_CONSTANTS);

  private Poseidon2() {}

  public static int fullRoundConstant(int round, int lane) {
    return FULL_CONSTANTS[round][lane];
  }

  public static int partialRoundConstant(int round) {
    return PARTIAL_CONSTANTS[round];
  }

  public static void permute(int[] state) {
    // Lanes stay below 2^37: the external layer's rows sum to 35.
    long[] lanes = new long[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      lanes[i] = divideByTwoTo32(state[i] * SCALE_IN);
    }
    externalLayer(lanes);
    for (int round = 0; round < FULL_ROUNDS / 2; round++) {
      fullRound(lanes, SCALED_FULL_CONSTANTS[round]);
    }
    for (int constant : SCALED_PARTIAL_CONSTANTS) {
      partialRound(lanes, constant);
    }
    for (int round = FULL_ROUNDS / 2; round < FULL_ROUNDS; round++) {
      fullRound(lanes, SCALED_FULL_CONSTANTS[round]);
    }
    for (int i = 0; i < WIDTH; i++) {
      state[i] = Math.floorMod(divideByTwoTo24(lanes[i]) * SCALE_OUT, KoalaBear.P);
    }
  }

  private static int[] scaled(int[] constants) {
    int scale = KoalaBear.power(2, LOG_SCALE);
    return Arrays.stream(constants).map(constant -> KoalaBear.multiply(constant, scale)).toArray();
  }

  private static void fullRound(long[] lanes, int[] constants) {
    for (int i = 0; i < WIDTH; i++) {
      lanes[i] = cube(lanes[i] + constants[i]);
    }
    externalLayer(lanes);
  }

  private static void partialRound(long[] lanes, int constant) {
    long first = cube(lanes[0] + constant);
    long rest = 0;
    for (int i = 1; i < WIDTH; i++) {
      rest += lanes[i];
    }
    lanes[0] = divideByTwoTo32(rest - first);
    for (int i = 1; i < WIDTH; i++) {
      lanes[i] = divideByTwoTo32(rest + first + (lanes[i] << diagonalShift(i)));
    }
  }

  private static long cube(long value) {
    long x = divideByTwoTo24(value);
    return divideByTwoTo32(x * divideByTwoTo32(x * x));
  }

  /** 2^−24 is −127. Below 2^47 in size, a value comes out below 2^31. */
  private static long divideByTwoTo24(long value) {
    return (value >> 24) - 127 * (value & 0xffffff);
  }

  /** Montgomery's reduction. Below 2^62 in size, a value comes out below 2^31. */
  private static long divideByTwoTo32(long value) {
    int quotient = (int) value * P_INVERSE;
    return (value - (long) quotient * KoalaBear.P) >> 32;
  }

  /** circ(2, 3, 1, 1) on each four lanes; then each lane gains the sum of its class mod 4. */
  private static void externalLayer(long[] lanes) {
    for (int i = 0; i < WIDTH; i += 4) {
      long a = lanes[i];
      long b = lanes[i + 1];
      long c = lanes[i + 2];
      long d = lanes[i + 3];
      long sum = a + b + c + d;
      lanes[i] = sum + a + 2 * b;
      lanes[i + 1] = sum + b + 2 * c;
      lanes[i + 2] = sum + c + 2 * d;
      lanes[i + 3] = sum + d + 2 * a;
    }
    for (int i = 0; i < 4; i++) {
      long sum = lanes[i] + lanes[i + 4] + lanes[i + 8] + lanes[i + 12];
      for (int j = i; j < WIDTH; j += 4) {
        lanes[j] += sum;
      }
    }
  }
}
