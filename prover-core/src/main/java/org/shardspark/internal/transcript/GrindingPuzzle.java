package org.shardspark.internal.transcript;

import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Poseidon2;

/**
 * A witness solves the puzzle if, written to {@code lane} of {@code state}, it makes the low {@code
 * bits} bits of lane {@link #SAMPLED_LANE} of the permuted state zero.
 */
@SuppressWarnings("ArrayRecordComponent")
public record GrindingPuzzle(Field field, int[] state, int lane, int bits) {
  public static final int SAMPLED_LANE = Poseidon2.RATE - 1;

  public boolean isSolvedBy(int witness) {
    int[] permuted = state.clone();
    permuted[lane] = witness;
    Poseidon2.of(field).permute(permuted);
    return (permuted[SAMPLED_LANE] & ((1 << bits) - 1)) == 0;
  }
}
