package org.shardspark.internal.hash;

import java.math.BigInteger;

/** The self-shrinking Grain LFSR that the Poseidon paper draws round constants from. */
public final class Grain {
  private static final int LENGTH = 80;
  private static final int[] TAPS = {0, 13, 23, 38, 51, 62};

  private static final int PRIME_FIELD = 1;

  private final BigInteger modulus;
  private final int sampleBits;

  /** A ring, whose oldest bit is at {@link #oldest}. */
  private final boolean[] bits = new boolean[LENGTH];

  private int oldest;

  /**
   * The scripts that made the published tables differ in the S-box's code and the sample's bits.
   */
  public Grain(
      BigInteger modulus,
      int sboxCode,
      int sampleBits,
      int width,
      int fullRounds,
      int partialRounds) {
    this.modulus = modulus;
    this.sampleBits = sampleBits;
    seed(PRIME_FIELD, 2);
    seed(sboxCode, 4);
    seed(sampleBits, 12);
    seed(width, 12);
    seed(fullRounds, 10);
    seed(partialRounds, 10);
    seed(-1, 30);
    for (int i = 0; i < 2 * LENGTH; i++) {
      step();
    }
  }

  public BigInteger next() {
    while (true) {
      byte[] bigEndian = new byte[(sampleBits - 1) / Byte.SIZE + 1];
      for (int bit = sampleBits - 1; bit >= 0; bit--) {
        if (nextBit()) {
          bigEndian[bigEndian.length - 1 - bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
        }
      }
      BigInteger sample = new BigInteger(1, bigEndian);
      if (sample.compareTo(modulus) < 0) {
        return sample;
      }
    }
  }

  /** The second of the next pair of bits whose first is set. */
  private boolean nextBit() {
    while (!step()) {
      step();
    }
    return step();
  }

  private boolean step() {
    boolean feedback = false;
    for (int tap : TAPS) {
      feedback ^= bits[(oldest + tap) % LENGTH];
    }
    push(feedback);
    return feedback;
  }

  private void seed(int value, int length) {
    for (int bit = length - 1; bit >= 0; bit--) {
      push(((value >> bit) & 1) != 0);
    }
  }

  private void push(boolean bit) {
    bits[oldest] = bit;
    oldest = (oldest + 1) % LENGTH;
  }
}
