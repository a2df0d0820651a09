package org.shardspark.internal.rows.hash;

/** The rounds of Keccak-f[1600], as in FIPS 202. Lane (x, y) is word x + 5y of a state. */
public final class Keccak {
  static final int SIDE = 5;
  public static final int LANES = SIDE * SIDE;
  public static final int ROUNDS = 24;

  private static final long[] ROUND_CONSTANTS = new long[ROUNDS];

  /** ρ and π together: lane i is lane SOURCES[i], rotated to the left by ROTATIONS[i]. */
  private static final int[] SOURCES = new int[LANES];

  private static final int[] ROTATIONS = new int[LANES];

  static {
    int x = 1;
    int y = 0;
    int register = 1;
    for (int t = 0; t < ROUNDS; t++) {
      int nextY = (2 * x + 3 * y) % SIDE;
      SOURCES[y + SIDE * nextY] = x + SIDE * y;
      ROTATIONS[y + SIDE * nextY] = (t + 1) * (t + 2) / 2 % Long.SIZE;
      x = y;
      y = nextY;
      // The constants' bits come from the shift register of x^8 + x^6 + x^5 + x^4 + 1.
      for (int j = 0; j < 7; j++) {
        ROUND_CONSTANTS[t] |= (register & 1L) << ((1 << j) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x171);
      }
    }
  }

  private Keccak() {}

  static long[] roundConstants() {
    return ROUND_CONSTANTS.clone();
  }

  static int source(int lane) {
    return SOURCES[lane];
  }

  static int rotation(int lane) {
    return ROTATIONS[lane];
  }

  /** The lane that lies so many places further along x. */
  static int along(int lane, int places) {
    return lane - lane % SIDE + (lane + places) % SIDE;
  }

  /** Follows the state at {@code first} with the inputs of all later rounds. */
  public static void unroll(long[] states, int first) {
    long[] parities = new long[SIDE];
    long[] effects = new long[SIDE];
    long[] moved = new long[LANES];
    for (int round = 0; round < ROUNDS - 1; round++) {
      int in = first + LANES * round;
      int out = in + LANES;
      for (int x = 0; x < SIDE; x++) {
        int at = in + x;
        parities[x] =
            states[at] ^ states[at + 5] ^ states[at + 10] ^ states[at + 15] ^ states[at + 20];
      }
      for (int x = 0; x < SIDE; x++) {
        effects[x] = parities[along(x, 4)] ^ Long.rotateLeft(parities[along(x, 1)], 1);
      }
      for (int lane = 0; lane < LANES; lane++) {
        int source = SOURCES[lane];
        moved[lane] =
            Long.rotateLeft(states[in + source] ^ effects[source % SIDE], ROTATIONS[lane]);
      }
      for (int lane = 0; lane < LANES; lane++) {
        states[out + lane] = moved[lane] ^ (~moved[along(lane, 1)] & moved[along(lane, 2)]);
      }
      states[out] ^= ROUND_CONSTANTS[round];
    }
  }
}
