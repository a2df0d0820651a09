package org.shardspark.internal.hash;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.shardspark.internal.host.VectorModule;

/** SP1's permutation, whose S-box is x³. */
public final class KoalaBearPoseidon2 extends Poseidon2 {
  private static final String FULL_CONSTANTS =
      """
      7ee56a48 11367045 12e41941 7ebbc12b 1970b7d5 662b60e8 3e4990c6 679f91f5
      350813bb 00874ad4 28a0081a 18fa5872 5f25b071 5e5d5998 5e6fd3e7 5b2e2660
      6f1837bf 3fe6182b 1edd7ac5 57470d00 43d486d5 1982c70f 0ea53af9 61d6165b
      51639c00 2dec352c 2950e531 2d2cb947 08256cef 1a0109f6 1f51faf3 5cef1c62
      3d65e50e 33d91626 133d5a1e 0ff49b0d 38900cd1 2c22cc3f 28852bb2 06c65a02
      7b2cf7bc 68016e1a 15e16bc0 5248149a 6dd212a0 18d6830a 5001be82 64dac34e
      5902b287 426583a0 0c921632 3fe028a5 245f8e49 43bb297e 7873dbd9 3cc987df
      286bb4ce 640a8dcd 512a8e36 03a4cf55 481837a2 03d6da84 73726ac7 760e7fdf
      43e7dc24 259a5d61 27e85a3b 1b9133fa 343e5628 485cd4c2 16e269f5 165b60c6
      25f683d9 124f81f9 174331f9 77344dc5 5a821dba 5fc4177f 54153bf5 5e3f1194
      3bdbf191 088c84a3 68256c9b 3c90bbc6 6846166a 03f4238d 463335fb 5e3d3551
      6e59ae6f 32d06cc0 596293f3 6c87edb2 08fc60b5 34bcca80 24f007f3 62731c6f
      1e1db6c6 0ca409bb 585c1e78 56e94edc 16d22734 18e11467 7b2c3730 770075e4
      35d1b18c 22be3db5 4fb1fbb7 477cb3ed 7d5311c6 5b62ae7d 559c5fa8 77f15048
      3211570b 490fef6a 77ec311f 2247171b 4e0ac711 2edf69c9 3b5a8850 65809421
      5619b4aa 362019a7 6bf9d4ed 5b413dff 617e181e 5e7ab57b 33ad7833 3466c7ca
      """;

  private static final String PARTIAL_CONSTANTS =
      """
      54dfeb5d 7d40afd6 722cb316 106a4573 45a7ccdb 44061375 154077a5 45744faa
      4eb5e5ee 3794e83f 47c7093c 5694903c 69cb6299 373df84c 46a0df58 46b8758a
      3241ebcb 0b09d233 1af42357 1e66cec2
      """;

  private static final int P = KOALA_BEAR.p();

  /** p^−1 mod 2^32. */
  private static final int P_INVERSE = 0x81000001;

  /**
   * Inside the permutation a lane holds x·2^68, signed and not fully reduced. That scale survives
   * {@link #cube}, whose reductions divide by 2^(3·24 + 2·32).
   */
  private static final int LOG_SCALE = 68;

  private static final long SCALE_IN = KOALA_BEAR.power(2, LOG_SCALE + 32);
  private static final long SCALE_OUT = KOALA_BEAR.inverse(KOALA_BEAR.power(2, LOG_SCALE - 24));

  private static final Duration ALL_TRIALS = Duration.ofSeconds(15);
  private static final int PERMUTATIONS_OF_A_TRIAL = 200;
  private static final Duration BETWEEN_TRIALS = Duration.ofMillis(100);

  static final KoalaBearPoseidon2 INSTANCE = new KoalaBearPoseidon2();

  private final int[][] scaledFullConstants = new int[FULL_ROUNDS][WIDTH];
  private final int[] scaledPartialConstants = new int[partialRounds()];
  private final AtomicBoolean warming = new AtomicBoolean();
  private volatile Consumer<int[]> quickest = this::permuteScalars;

  private KoalaBearPoseidon2() {
    super(KOALA_BEAR, FULL_CONSTANTS, PARTIAL_CONSTANTS);
    for (int i = 0; i < FULL_ROUNDS * WIDTH; i++) {
      scaledFullConstants[i / WIDTH][i % WIDTH] = scaled(fullRoundConstant(i / WIDTH, i % WIDTH));
    }
    Arrays.setAll(scaledPartialConstants, round -> scaled(partialRoundConstant(round)));
  }

  /**
   * The internal layer is s_i ← 2^−32·(Σs + d_i·s_i), with d_0 = −2 and d_i = 2^shift(i) otherwise.
   */
  public static int diagonalShift(int lane) {
    return lane == WIDTH - 1 ? lane : lane - 1;
  }

  @Override
  public void permute(int[] state) {
    quickest.accept(state);
  }

  /**
   * Vectors take half the time once the JVM has compiled them, and fifty times as long before that,
   * or on a processor without them. So they are tried aside until they are quicker.
   */
  @Override
  public void warmUp() {
    if (warming.getAndSet(true) || !VectorModule.isPresent()) {
      return;
    }
    Consumer<int[]> vectors = new KoalaBearVectors(this)::permute;
    long scalarNanos = Long.MAX_VALUE;
    for (long start = System.nanoTime(); System.nanoTime() - start < ALL_TRIALS.toNanos(); ) {
      scalarNanos = Math.min(scalarNanos, nanosOf(this::permuteScalars));
      if (nanosOf(vectors) < scalarNanos) {
        quickest = vectors;
        return;
      }
      LockSupport.parkNanos(BETWEEN_TRIALS.toNanos());
    }
  }

  private static long nanosOf(Consumer<int[]> permutation) {
    int[] state = new int[WIDTH];
    long start = System.nanoTime();
    for (int i = 0; i < PERMUTATIONS_OF_A_TRIAL; i++) {
      permutation.accept(state);
    }
    return System.nanoTime() - start;
  }

  void permuteScalars(int[] state) {
    // Lanes stay below 2^37: the external layer's rows sum to 35.
    long[] lanes = new long[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      lanes[i] = divideByTwoTo32(state[i] * SCALE_IN);
    }
    externalLayer(lanes);
    for (int round = 0; round < FULL_ROUNDS / 2; round++) {
      fullRound(lanes, scaledFullConstants[round]);
    }
    for (int constant : scaledPartialConstants) {
      partialRound(lanes, constant);
    }
    for (int round = FULL_ROUNDS / 2; round < FULL_ROUNDS; round++) {
      fullRound(lanes, scaledFullConstants[round]);
    }
    for (int i = 0; i < WIDTH; i++) {
      state[i] = Math.floorMod(divideByTwoTo24(lanes[i]) * SCALE_OUT, P);
    }
  }

  private static int scaled(int constant) {
    return KOALA_BEAR.multiply(constant, KOALA_BEAR.power(2, LOG_SCALE));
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
    return (value - (long) quotient * P) >> 32;
  }
}
