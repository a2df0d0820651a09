package org.shardspark.internal.hash;

import java.util.Arrays;
import java.util.HexFormat;
import org.shardspark.internal.field.Field;

/** A Poseidon2 permutation of width 16 over the proof's own field, with an element in each word. */
public abstract sealed class Poseidon2 extends Hashing
    permits KoalaBearPoseidon2, BabyBearPoseidon2 {
  public static final int WIDTH = 16;
  public static final int RATE = 8;
  public static final int FULL_ROUNDS = 8;

  private final int[] fullConstants;
  private final int[] partialConstants;

  /** The constants are hexadecimal words, round after round. */
  Poseidon2(Field field, String fullConstants, String partialConstants) {
    super(field, WIDTH, RATE);
    this.fullConstants = words(fullConstants);
    this.partialConstants = words(partialConstants);
  }

  public static Poseidon2 of(Field field) {
    return field == Field.KOALA_BEAR ? KoalaBearPoseidon2.INSTANCE : BabyBearPoseidon2.INSTANCE;
  }

  /** May take seconds, mostly asleep, to make later permutations quicker. */
  public void warmUp() {}

  public final int fullRoundConstant(int round, int lane) {
    return fullConstants[round * WIDTH + lane];
  }

  public final int partialRounds() {
    return partialConstants.length;
  }

  public final int partialRoundConstant(int round) {
    return partialConstants[round];
  }

  @Override
  public final void absorb(int[] state, int place, int value) {
    state[place] = value;
  }

  @Override
  public final int sample(int[] state, int index) {
    return state[index];
  }

  @Override
  public final int[] elements(Digest digest) {
    return digest.toArray();
  }

  /**
   * circ(2, 3, 1, 1) on each four lanes; then each lane gains the sum of its class mod 4. A row
   * sums to 35.
   */
  static void externalLayer(long[] lanes) {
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

  private static int[] words(String text) {
    return Arrays.stream(text.strip().split("\\s+")).mapToInt(HexFormat::fromHexDigits).toArray();
  }
}
