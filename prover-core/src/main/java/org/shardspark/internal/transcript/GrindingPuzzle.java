package org.shardspark.internal.transcript;

import org.shardspark.internal.hash.Hashing;

/**
 * A witness solves the puzzle if, absorbed at {@code place} of {@code state}, it makes the low
 * {@code bits} bits of sample {@link #SAMPLED} of the permuted state zero.
 */
@SuppressWarnings("ArrayRecordComponent")
public record GrindingPuzzle(Hashing hashing, int[] state, int place, int bits) {
  public static final int SAMPLED = Hashing.SAMPLES - 1;

  /** The state before it is permuted. */
  public int[] stateWith(int witness) {
    int[] absorbed = state.clone();
    hashing.absorb(absorbed, place, witness);
    return absorbed;
  }

  public boolean isSolvedBy(int witness) {
    int[] permuted = stateWith(witness);
    hashing.permute(permuted);
    return (hashing.sample(permuted, SAMPLED) & ((1 << bits) - 1)) == 0;
  }
}
