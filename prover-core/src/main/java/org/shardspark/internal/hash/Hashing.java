package org.shardspark.internal.hash;

import org.shardspark.internal.field.Field;

/**
 * How a proof hashes the elements of its field: one permutation, under a sponge, a compression and
 * the transcript. A state is an array of words, and its first eight are the digest.
 */
public abstract sealed class Hashing permits Poseidon2, Bn254Poseidon2 {
  /** The transcript draws this many elements from each permuted state. */
  public static final int SAMPLES = 8;

  private final Field field;
  private final int stateWords;
  private final int rate;

  Hashing(Field field, int stateWords, int rate) {
    this.field = field;
    this.stateWords = stateWords;
    this.rate = rate;
  }

  public final Field field() {
    return field;
  }

  /** The elements that one permutation absorbs. */
  public final int rate() {
    return rate;
  }

  public final int[] zeroState() {
    return new int[stateWords];
  }

  /** Puts an element into a block. The places of a block are written once each, from 0 up. */
  public abstract void absorb(int[] state, int place, int value);

  /** The state is canonical. */
  public abstract void permute(int[] state);

  /** One of the {@link #SAMPLES} elements of a state. */
  public abstract int sample(int[] state, int index);

  /** What a transcript observes of a digest. */
  public abstract int[] elements(Digest digest);

  /** Blocks overwrite the first lanes. There is no padding, so callers fix the length. */
  public final Digest hash(int... values) {
    int[] state = zeroState();
    for (int start = 0; start < values.length; start += rate) {
      for (int place = 0; place < Math.min(rate, values.length - start); place++) {
        absorb(state, place, values[start + place]);
      }
      permute(state);
    }
    return Digest.read(state, 0);
  }

  public final Digest compress(Digest left, Digest right) {
    int[] state = zeroState();
    left.write(state, 0);
    right.write(state, Digest.LENGTH);
    permute(state);
    return Digest.read(state, 0);
  }
}
