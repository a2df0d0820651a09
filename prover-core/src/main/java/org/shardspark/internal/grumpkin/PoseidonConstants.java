package org.shardspark.internal.grumpkin;

import java.math.BigInteger;
import java.util.List;

/**
 * Poseidon over the scalar field in its optimised form, with ICICLE's tables. The state is the tag
 * and then the inputs, and the digest is its element 1. With t the width, a matrix M takes the
 * state s to Σ_j s_j·M[j·t + i] for each i.
 *
 * <p>The first t round constants are added at the start. A full round raises every element to the
 * fifth power, adds t constants unless it is the last, and multiplies by {@code mds}, or by {@code
 * preSparse} if it is the last of the first half. A partial round raises element 0 and adds one
 * constant; then, with its 2t − 1 sparse values v, s_0 becomes Σ_j s_j·v_j while each other s_j
 * gains s_0·v_(t + j − 1).
 *
 * @param halfFullRounds the full rounds before the partial ones, and after them; at least 1
 */
public record PoseidonConstants(
    int arity,
    int halfFullRounds,
    int partialRounds,
    BigInteger tag,
    List<BigInteger> roundConstants,
    List<BigInteger> mds,
    List<BigInteger> preSparse,
    List<BigInteger> sparse) {
  public static final List<Integer> ARITIES = List.of(2, 4, 8, 11);

  public int width() {
    return arity + 1;
  }
}
