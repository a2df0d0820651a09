package org.shardspark.internal.hash;

/** The sponge and the two-to-one compression over {@link Poseidon2}. */
public final class Hasher {
  public static final int RATE = 8;

  private Hasher() {}

  /** Blocks overwrite the first lanes. There is no padding, so callers fix the length. */
  public static Digest hash(int... values) {
    int[] state = new int[Poseidon2.WIDTH];
    for (int start = 0; start < values.length; start += RATE) {
      System.arraycopy(values, start, state, 0, Math.min(RATE, values.length - start));
      Poseidon2.permute(state);
    }
    return Digest.read(state, 0);
  }

  public static Digest compress(Digest left, Digest right) {
    int[] state = new int[Poseidon2.WIDTH];
    left.write(state, 0);
    right.write(state, Digest.LENGTH);
    Poseidon2.permute(state);
    return Digest.read(state, 0);
  }
}
