package org.shardspark.internal.testing.plain;

import static org.shardspark.internal.field.Field.KOALA_BEAR;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.hash.Digest;

/** Poseidon2 over BN254's scalar field, its sponge and its transcript, in whole numbers. */
public final class PlainBn254 {
  private static final BigInteger R = Modulus.BN254.prime;
  private static final int[][] EXTERNAL = {{2, 1, 1}, {1, 2, 1}, {1, 1, 2}};
  private static final int[][] INTERNAL = {{2, 1, 1}, {1, 2, 1}, {1, 1, 3}};

  private PlainBn254() {}

  public static List<BigInteger> permute(List<BigInteger> input) {
    Iterator<BigInteger> constants = Bn254Poseidon2.ROUND_CONSTANTS.iterator();
    List<BigInteger> state = times(EXTERNAL, input);
    for (int round = 0; round < 64; round++) {
      boolean full = round < 4 || round >= 60;
      for (int lane = 0; lane < (full ? 3 : 1); lane++) {
        state.set(lane, state.get(lane).add(constants.next()).pow(5).mod(R));
      }
      state = times(full ? EXTERNAL : INTERNAL, state);
    }
    return state;
  }

  /** The state of a sponge that has absorbed the values. */
  public static List<BigInteger> sponge(int... values) {
    List<BigInteger> state = new ArrayList<>(Collections.nCopies(3, BigInteger.ZERO));
    for (int start = 0; start < values.length; start += 8) {
      BigInteger lane = BigInteger.ZERO;
      for (int i = start; i < Math.min(start + 8, values.length); i++) {
        lane = lane.add(BigInteger.valueOf(values[i]).shiftLeft(31 * (i - start)));
      }
      state.set(start / 8 % 2, lane);
      if (start % 16 == 8 || start + 8 >= values.length) {
        state = permute(state);
      }
    }
    return state;
  }

  public static Digest hash(int... values) {
    return Digest.read(words(sponge(values)), 0);
  }

  /** Each lane's digits of 64 bits, modulo KoalaBear's p. */
  public static int[] split(List<BigInteger> lanes) {
    BigInteger base = BigInteger.ONE.shiftLeft(64);
    return IntStream.range(0, 4 * lanes.size())
        .map(
            i ->
                lanes
                    .get(i / 4)
                    .shiftRight(i % 4 * 64)
                    .mod(base)
                    .mod(BigInteger.valueOf(KOALA_BEAR.p()))
                    .intValue())
        .toArray();
  }

  public static int[] words(List<BigInteger> lanes) {
    return IntStream.range(0, 8 * lanes.size())
        .map(i -> lanes.get(i / 8).shiftRight(i % 8 * 32).intValue())
        .toArray();
  }

  private static List<BigInteger> times(int[][] matrix, List<BigInteger> vector) {
    List<BigInteger> product = new ArrayList<>();
    for (int[] row : matrix) {
      BigInteger sum = BigInteger.ZERO;
      for (int j = 0; j < row.length; j++) {
        sum = sum.add(vector.get(j).multiply(BigInteger.valueOf(row[j])));
      }
      product.add(sum.mod(R));
    }
    return product;
  }
}
