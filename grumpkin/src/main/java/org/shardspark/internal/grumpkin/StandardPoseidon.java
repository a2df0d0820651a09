package org.shardspark.internal.grumpkin;

import static org.shardspark.internal.grumpkin.Curve.SCALAR_MODULUS;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardspark.internal.hash.Grain;

/**
 * Derives the tables that ICICLE ships. The state is a row vector, and round r of the plain
 * permutation takes it from s to S(s + c_r)·M, where c_r is drawn from {@link Grain} and M is the
 * Cauchy matrix 1 / (i + j + t).
 */
public final class StandardPoseidon {
  private static final int HALF_FULL_ROUNDS = 4;

  /** As in the script that made ICICLE's tables, which draws one bit more than the modulus has. */
  private static final int GRAIN_BITS = 255;

  private static final int GRAIN_SBOX_CODE = 1;
  private static final Map<Integer, PoseidonConstants> BY_ARITY = new ConcurrentHashMap<>();

  private final int width;
  private final int partialRounds;
  private final ScalarMatrix mds;

  /** M without its first row and column. */
  private final ScalarMatrix minor;

  private StandardPoseidon(int arity) {
    width = arity + 1;
    partialRounds = arity < 8 ? 56 : 57;
    mds =
        ScalarMatrix.of(
            width, (i, j) -> BigInteger.valueOf((long) i + j + width).modInverse(SCALAR_MODULUS));
    minor = ScalarMatrix.of(arity, (i, j) -> mds.at(i + 1, j + 1));
  }

  /** The same instance each time. An arity that is not offered is bad input. */
  public static PoseidonConstants of(int arity) {
    PoseidonConstants.requireArity(arity);
    return BY_ARITY.computeIfAbsent(arity, key -> new StandardPoseidon(key).constants());
  }

  private PoseidonConstants constants() {
    int arity = width - 1;
    return new PoseidonConstants(
        arity,
        HALF_FULL_ROUNDS,
        partialRounds,
        BigInteger.valueOf((1L << arity) - 1),
        joined(foldedConstants()),
        joined(mds.rows()),
        joined(preSparse()),
        joined(sparse()));
  }

  /**
   * From the last round back, c_r moves ahead of the previous round's matrix as c_r·M⁻¹. If that
   * round is partial, all but element 0 also pass its S-box, and join its own constants.
   */
  private List<List<BigInteger>> foldedConstants() {
    List<List<BigInteger>> rounds = plainConstants();
    ScalarMatrix inverse = mds.inverse();
    for (int round = rounds.size() - 1; round > 0; round--) {
      List<BigInteger> moved = inverse.apply(rounds.get(round));
      if (isPartial(round - 1)) {
        List<BigInteger> previous = rounds.get(round - 1);
        for (int i = 1; i < width; i++) {
          previous.set(i, previous.get(i).add(moved.get(i)).mod(SCALAR_MODULUS));
        }
        moved = moved.subList(0, 1);
      }
      rounds.set(round, moved);
    }
    return rounds;
  }

  private boolean isPartial(int round) {
    return round >= HALF_FULL_ROUNDS && round < HALF_FULL_ROUNDS + partialRounds;
  }

  private List<List<BigInteger>> plainConstants() {
    Grain grain =
        new Grain(
            Curve.SCALAR_MODULUS,
            GRAIN_SBOX_CODE,
            GRAIN_BITS,
            width,
            2 * HALF_FULL_ROUNDS,
            partialRounds);
    List<List<BigInteger>> rounds = new ArrayList<>();
    for (int round = 0; round < 2 * HALF_FULL_ROUNDS + partialRounds; round++) {
      rounds.add(new ArrayList<>(Stream.generate(grain::next).limit(width).toList()));
    }
    return rounds;
  }

  /**
   * Let M be (m, v; w, N), with N the minor, and D_k be (1, 0; 0, N^k), which commutes with a
   * partial S-box. Then M·D_k = D_(k+1)·(m, v·N^k; N^−(k+1)·w, I), and that sparse factor is the
   * matrix of the round that has k partial rounds after it.
   */
  private List<List<BigInteger>> sparse() {
    ScalarMatrix inverseOnColumns = minor.inverse().transpose();
    List<BigInteger> row = mds.rows().get(0).subList(1, width);
    List<BigInteger> column = IntStream.range(1, width).mapToObj(i -> mds.at(i, 0)).toList();
    List<List<BigInteger>> rounds = new ArrayList<>();
    for (int k = 0; k < partialRounds; k++) {
      column = inverseOnColumns.apply(column);
      rounds.add(0, joined(List.of(List.of(mds.at(0, 0)), column, row)));
      row = minor.apply(row);
    }
    return rounds;
  }

  /** M·D_k, with k the number of partial rounds. */
  private List<List<BigInteger>> preSparse() {
    List<List<BigInteger>> rows = new ArrayList<>();
    for (List<BigInteger> row : mds.rows()) {
      List<BigInteger> rest = row.subList(1, width);
      for (int k = 0; k < partialRounds; k++) {
        rest = minor.apply(rest);
      }
      rows.add(joined(List.of(row.subList(0, 1), rest)));
    }
    return rows;
  }

  private static List<BigInteger> joined(List<List<BigInteger>> parts) {
    return parts.stream().flatMap(List::stream).toList();
  }
}
