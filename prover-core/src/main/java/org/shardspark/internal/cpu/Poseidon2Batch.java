package org.shardspark.internal.cpu;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.FMA;
import static org.shardspark.internal.cpu.Lanes.INVERSE_P;
import static org.shardspark.internal.cpu.Lanes.LANES;
import static org.shardspark.internal.cpu.Lanes.P;
import static org.shardspark.internal.cpu.Lanes.ROUNDER;
import static org.shardspark.internal.cpu.Lanes.ROUNDER_P;
import static org.shardspark.internal.cpu.Lanes.SPECIES;
import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.PARTIAL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.field.KoalaBear;
import org.shardspark.internal.hash.Poseidon2;

/**
 * {@link Poseidon2} on many states at once, with an array for each word of the state.
 *
 * <p>The factor 2^−32 of the internal layer is not applied but remembered: the true state is a
 * known scale times the stored one. Round constants are divided by that scale, a full round cubes
 * it, and it is multiplied in once at the end.
 *
 * <p>Java's arrays are not aligned to cache lines, so stores cost more than arithmetic. Each word
 * is stored once in a full round, and once in a pair of partial rounds.
 */
final class Poseidon2Batch {
  static final int SIZE = Tile.SIZE;

  private static final double[][] FULL_CONSTANTS = new double[FULL_ROUNDS][WIDTH];
  private static final double[] PARTIAL_CONSTANTS = new double[PARTIAL_ROUNDS];

  /** What the one cube of a partial round lacks to have the scale of the other words. */
  private static final double[] PARTIAL_FACTORS = new double[PARTIAL_ROUNDS];

  private static final double FINAL_SCALE;

  /** d_i for every word but the first. */
  private static final double[] DIAGONAL = new double[WIDTH];

  static {
    for (int word = 1; word < WIDTH; word++) {
      DIAGONAL[word] = 1 << Poseidon2.diagonalShift(word);
    }
    int scale = scaleFullRounds(0, 1);
    for (int round = 0; round < PARTIAL_ROUNDS; round++) {
      PARTIAL_CONSTANTS[round] = divide(Poseidon2.partialRoundConstant(round), scale);
      PARTIAL_FACTORS[round] = KoalaBear.power(scale, 2);
      scale = divide(scale, KoalaBear.power(2, Integer.SIZE));
    }
    FINAL_SCALE = scaleFullRounds(FULL_ROUNDS / 2, scale);
  }

  private final double[][] words = new double[WIDTH][SIZE];

  /** In the full rounds, the sum of each class of words mod 4, which its words have yet to gain. */
  private final double[][] classSums = new double[4][SIZE];

  /** In the partial rounds, Σ s_i and Σ d_i·s_i over all words but the first. */
  private final double[][] moments = new double[2][SIZE];

  /** In the partial rounds, the sum of all words in each round of a pair. */
  private final double[][] sums = new double[2][SIZE];

  /** One word of every state. */
  double[] word(int index) {
    return words[index];
  }

  /** Permutes the first {@code count} states, whose words have at most 31 bits. */
  void permute(int count) {
    clearClassSums(count);
    externalRound(null, count);
    fullRounds(0, count);
    settle(count);
    for (int round = 0; round < PARTIAL_ROUNDS; round += 2) {
      firstWord(round, count);
      firstWord(round + 1, count);
      otherWords(count);
    }
    clearClassSums(count);
    fullRounds(FULL_ROUNDS / 2, count);
    for (int word = 0; word < WIDTH; word++) {
      scaleSum(words[word], classSums[word % 4], count);
    }
  }

  private void clearClassSums(int count) {
    for (double[] sum : classSums) {
      Arrays.fill(sum, 0, count, 0);
    }
  }

  private void fullRounds(int firstRound, int count) {
    for (int round = firstRound; round < firstRound + FULL_ROUNDS / 2; round++) {
      externalRound(FULL_CONSTANTS[round], count);
    }
  }

  /** S-boxes, if there are constants, then the external layer, whose rows sum to 35 < 2^6. */
  private void externalRound(double @Nullable [] constants, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector owed0 = fromArray(SPECIES, classSums[0], i);
      DoubleVector owed1 = fromArray(SPECIES, classSums[1], i);
      DoubleVector owed2 = fromArray(SPECIES, classSums[2], i);
      DoubleVector owed3 = fromArray(SPECIES, classSums[3], i);
      DoubleVector sum0 = broadcast(SPECIES, 0);
      DoubleVector sum1 = sum0;
      DoubleVector sum2 = sum0;
      DoubleVector sum3 = sum0;
      for (int word = 0; word < WIDTH; word += 4) {
        DoubleVector a = fromArray(SPECIES, words[word], i).add(owed0);
        DoubleVector b = fromArray(SPECIES, words[word + 1], i).add(owed1);
        DoubleVector c = fromArray(SPECIES, words[word + 2], i).add(owed2);
        DoubleVector d = fromArray(SPECIES, words[word + 3], i).add(owed3);
        if (constants != null) {
          a = a.add(constants[word]);
          DoubleVector overP = a.mul(INVERSE_P);
          DoubleVector q = a.lanewise(FMA, overP, ROUNDER);
          DoubleVector square = a.fma(a, q.fma(1 - P, ROUNDER_P)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          a = square.fma(a, q.fma(1 - P, ROUNDER_P)).sub(q);

          b = b.add(constants[word + 1]);
          overP = b.mul(INVERSE_P);
          q = b.lanewise(FMA, overP, ROUNDER);
          square = b.fma(b, q.fma(1 - P, ROUNDER_P)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          b = square.fma(b, q.fma(1 - P, ROUNDER_P)).sub(q);

          c = c.add(constants[word + 2]);
          overP = c.mul(INVERSE_P);
          q = c.lanewise(FMA, overP, ROUNDER);
          square = c.fma(c, q.fma(1 - P, ROUNDER_P)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          c = square.fma(c, q.fma(1 - P, ROUNDER_P)).sub(q);

          d = d.add(constants[word + 3]);
          overP = d.mul(INVERSE_P);
          q = d.lanewise(FMA, overP, ROUNDER);
          square = d.fma(d, q.fma(1 - P, ROUNDER_P)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          d = square.fma(d, q.fma(1 - P, ROUNDER_P)).sub(q);
        }
        DoubleVector ab = a.add(b);
        DoubleVector cd = c.add(d);
        DoubleVector all = ab.add(cd);
        DoubleVector allAndB = all.add(b);
        DoubleVector allAndD = all.add(d);
        b = c.lanewise(FMA, 2, allAndB);
        d = a.lanewise(FMA, 2, allAndD);
        a = allAndB.add(ab);
        c = allAndD.add(cd);
        a.intoArray(words[word], i);
        b.intoArray(words[word + 1], i);
        c.intoArray(words[word + 2], i);
        d.intoArray(words[word + 3], i);
        sum0 = sum0.add(a);
        sum1 = sum1.add(b);
        sum2 = sum2.add(c);
        sum3 = sum3.add(d);
      }
      sum0.intoArray(classSums[0], i);
      sum1.intoArray(classSums[1], i);
      sum2.intoArray(classSums[2], i);
      sum3.intoArray(classSums[3], i);
    }
  }

  /** Adds the class sums to the words, and takes the first moments, which are below 2^52. */
  private void settle(int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector plain = broadcast(SPECIES, 0);
      DoubleVector weighted = plain;
      for (int word = 1; word < WIDTH; word++) {
        DoubleVector x =
            fromArray(SPECIES, words[word], i).add(fromArray(SPECIES, classSums[word % 4], i));
        x.intoArray(words[word], i);
        plain = plain.add(x);
        weighted = x.lanewise(FMA, DIAGONAL[word], weighted);
      }
      plain.intoArray(moments[0], i);
      weighted.intoArray(moments[1], i);
    }
    Residues.combine(words[0], 1, words[0], 1, classSums[0], count);
  }

  /**
   * In the second round of a pair, the other words add up to Σ d_i·s_i + 15 times the first sum.
   */
  private void firstWord(int round, int count) {
    double constant = PARTIAL_CONSTANTS[round];
    double factor = PARTIAL_FACTORS[round];
    int parity = round % 2;
    for (int i = 0; i < count; i += LANES) {
      DoubleVector others =
          fromArray(SPECIES, sums[0], i)
              .lanewise(FMA, parity * (WIDTH - 1), fromArray(SPECIES, moments[parity], i));
      others = others.fma(INVERSE_P, ROUNDER).sub(ROUNDER).lanewise(FMA, -P, others);
      DoubleVector x = fromArray(SPECIES, words[0], i).add(constant);
      DoubleVector q = x.lanewise(FMA, x.mul(INVERSE_P), ROUNDER);
      DoubleVector square = x.fma(x, q.fma(1 - P, ROUNDER_P)).sub(q);
      q = x.fma(factor * INVERSE_P, ROUNDER);
      DoubleVector scaled = x.lanewise(FMA, factor, q.fma(1 - P, ROUNDER_P)).sub(q);
      q = square.lanewise(FMA, scaled.mul(INVERSE_P), ROUNDER);
      DoubleVector cube = square.fma(scaled, q.fma(1 - P, ROUNDER_P)).sub(q);
      others.add(cube).intoArray(sums[parity], i);
      others.sub(cube).intoArray(words[0], i);
    }
  }

  /** Two internal layers with one reduction: s ← (s·d + the first sum)·d + the second sum. */
  private void otherWords(int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector first = fromArray(SPECIES, sums[0], i);
      DoubleVector second = fromArray(SPECIES, sums[1], i);
      DoubleVector plain = broadcast(SPECIES, 0);
      DoubleVector weighted = plain;
      for (int word = 1; word < WIDTH; word++) {
        DoubleVector d = broadcast(SPECIES, DIAGONAL[word]);
        // Multiplying by a power of two is exact.
        DoubleVector x = fromArray(SPECIES, words[word], i).fma(d, first).mul(d);
        x = x.fma(INVERSE_P, ROUNDER).sub(ROUNDER).lanewise(FMA, -P, x).add(second);
        x.intoArray(words[word], i);
        plain = plain.add(x);
        weighted = x.fma(d, weighted);
      }
      plain.intoArray(moments[0], i);
      weighted.intoArray(moments[1], i);
    }
  }

  private static void scaleSum(double[] word, double[] classSum, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, word, i).add(fromArray(SPECIES, classSum, i));
      DoubleVector q = x.fma(FINAL_SCALE * INVERSE_P, ROUNDER);
      x.lanewise(FMA, FINAL_SCALE, q.fma(1 - P, ROUNDER_P)).sub(q).intoArray(word, i);
    }
  }

  /** Fills in the constants of half the full rounds, and returns the scale after them. */
  private static int scaleFullRounds(int firstRound, int firstScale) {
    int scale = firstScale;
    for (int round = firstRound; round < firstRound + FULL_ROUNDS / 2; round++) {
      for (int i = 0; i < WIDTH; i++) {
        FULL_CONSTANTS[round][i] = divide(Poseidon2.fullRoundConstant(round, i), scale);
      }
      scale = KoalaBear.power(scale, 3);
    }
    return scale;
  }

  private static int divide(int a, int b) {
    return KoalaBear.multiply(a, KoalaBear.inverse(b));
  }
}
