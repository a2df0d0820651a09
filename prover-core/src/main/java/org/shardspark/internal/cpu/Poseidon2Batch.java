package org.shardspark.internal.cpu;
import static org.shardspark.internal.cpu.Lanes.INVERSE_P;
import static org.shardspark.internal.cpu.Lanes.LANES;
import static org.shardspark.internal.cpu.Lanes.P;
import static org.shardspark.internal.cpu.Lanes.ROUNDER;
import static org.shardspark.internal.cpu.Lanes.SPECIES;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.FMA;
import static jdk.incubator.vector.DoubleVector.broadcast;

import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.PARTIAL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import org.shardspark.internal.field.KoalaBear;
import org.shardspark.internal.hash.Poseidon2;

/**
 * {@link Poseidon2} on many states at once, with an array for each word of the state.
 *
 * <p>The factor 2^−32 of the internal layer is not applied but remembered: the true state is a known
 * scale times the stored one. Round constants are divided by that scale, a full round cubes it, and
 * it is multiplied in once at the end.
 */
final class Poseidon2Batch {
  static final int SIZE = Tile.SIZE;

  private static final double[][] FULL_CONSTANTS = new double[FULL_ROUNDS][WIDTH];
  private static final double[] PARTIAL_CONSTANTS = new double[PARTIAL_ROUNDS];

  /** What the one cube of a partial round lacks to have the scale of the other words. */
  private static final double[] PARTIAL_FACTORS = new double[PARTIAL_ROUNDS];

  private static final double FINAL_SCALE;

  static {
    int scale = scaleFullRounds(0, 1);
    for (int round = 0; round < PARTIAL_ROUNDS; round++) {
      PARTIAL_CONSTANTS[round] = divide(Poseidon2.partialRoundConstant(round), scale);
      PARTIAL_FACTORS[round] = KoalaBear.power(scale, 2);
      scale = divide(scale, KoalaBear.power(2, Integer.SIZE));
    }
    FINAL_SCALE = scaleFullRounds(FULL_ROUNDS / 2, scale);
  }

  private final double[][] words = new double[WIDTH][SIZE];

  /** In the partial rounds, the sum of all words, and that of all but the first. */
  private final double[] sum = new double[SIZE];

  private final double[] rest = new double[SIZE];

  /** One word of every state. */
  double[] word(int index) {
    return words[index];
  }

  /** Permutes the first {@code count} states, whose words have at most 31 bits. */
  void permute(int count) {
    externalLayer(count);
    fullRounds(0, count);
    partialRounds(count);
    fullRounds(FULL_ROUNDS / 2, count);
    for (double[] word : words) {
      Residues.scale(word, FINAL_SCALE, word, count);
    }
  }

  private void fullRounds(int firstRound, int count) {
    for (int round = firstRound; round < firstRound + FULL_ROUNDS / 2; round++) {
      for (int i = 0; i < WIDTH; i++) {
        cube(words[i], FULL_CONSTANTS[round][i], count);
      }
      externalLayer(count);
    }
  }

  private void partialRounds(int count) {
    Arrays.fill(rest, 0);
    for (int i = 1; i < WIDTH; i++) {
      Residues.combine(rest, 1, rest, 1, words[i], count);
    }
    for (int round = 0; round < PARTIAL_ROUNDS; round++) {
      cube(words[0], PARTIAL_CONSTANTS[round], count);
      mixFirst(PARTIAL_FACTORS[round], count);
      for (int i = 1; i < WIDTH; i += 3) {
        mixThree(i, count);
      }
    }
  }

  /** Its rows sum to 35, so words stay below 2^37. */
  private void externalLayer(int count) {
    for (int i = 0; i < WIDTH; i += 4) {
      circulant(words[i], words[i + 1], words[i + 2], words[i + 3], count);
    }
    for (int i = 0; i < 4; i++) {
      addSum(words[i], words[i + 4], words[i + 8], words[i + 12], count);
    }
  }

  private static void cube(double[] word, double constant, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, word, i).add(constant);
      DoubleVector overP = x.mul(INVERSE_P);
DoubleVector q = x.lanewise(FMA, overP, ROUNDER).sub(ROUNDER);
DoubleVector square = x.fma(x, q.mul(1 - P)).sub(q);
DoubleVector r = square.lanewise(FMA, overP, ROUNDER).sub(ROUNDER);
square.fma(x, r.mul(1 - P)).sub(r).intoArray(word, i);
    }
  }

  private static void circulant(double[] w0, double[] w1, double[] w2, double[] w3, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector two = broadcast(SPECIES, 2);
      DoubleVector a = fromArray(SPECIES, w0, i);
      DoubleVector b = fromArray(SPECIES, w1, i);
      DoubleVector c = fromArray(SPECIES, w2, i);
      DoubleVector d = fromArray(SPECIES, w3, i);
      DoubleVector ab = a.add(b);
      DoubleVector cd = c.add(d);
      DoubleVector all = ab.add(cd);
      DoubleVector allAndB = all.add(b);
      DoubleVector allAndD = all.add(d);
      allAndB.add(ab).intoArray(w0, i);
      c.fma(two, allAndB).intoArray(w1, i);
      allAndD.add(cd).intoArray(w2, i);
      a.fma(two, allAndD).intoArray(w3, i);
    }
  }

  private static void addSum(double[] w0, double[] w1, double[] w2, double[] w3, int count) {
    for (int i = 0; i < count; i += LANES) {
      DoubleVector a = fromArray(SPECIES, w0, i);
      DoubleVector b = fromArray(SPECIES, w1, i);
      DoubleVector c = fromArray(SPECIES, w2, i);
      DoubleVector d = fromArray(SPECIES, w3, i);
      DoubleVector all = a.add(b).add(c.add(d));
      a.add(all).intoArray(w0, i);
      b.add(all).intoArray(w1, i);
      c.add(all).intoArray(w2, i);
      d.add(all).intoArray(w3, i);
    }
  }

  /** The internal layer for the first word. It starts the next round's {@code rest}. */
  private void mixFirst(double factor, int count) {
    double[] word = words[0];
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, word, i);
DoubleVector q = x.fma(factor * INVERSE_P, ROUNDER).sub(ROUNDER);
DoubleVector first = x.lanewise(FMA, factor, q.mul(1 - P)).sub(q);
      DoubleVector others = fromArray(SPECIES, rest, i);
      others.add(first).intoArray(sum, i);
      others.sub(first).intoArray(word, i);
      broadcast(SPECIES, 0).intoArray(rest, i);
    }
  }

  /** The internal layer for three other words. At most 2^15 times 2^36 is reduced. */
  private void mixThree(int firstWord, int count) {
    double[] w0 = words[firstWord];
    double[] w1 = words[firstWord + 1];
    double[] w2 = words[firstWord + 2];
    double d0 = 1 << Poseidon2.diagonalShift(firstWord);
    double d1 = 1 << Poseidon2.diagonalShift(firstWord + 1);
    double d2 = 1 << Poseidon2.diagonalShift(firstWord + 2);
    for (int i = 0; i < count; i += LANES) {
      DoubleVector all = fromArray(SPECIES, sum, i);
      DoubleVector a = fromArray(SPECIES, w0, i).lanewise(FMA, d0, all);
      DoubleVector b = fromArray(SPECIES, w1, i).lanewise(FMA, d1, all);
      DoubleVector c = fromArray(SPECIES, w2, i).lanewise(FMA, d2, all);
a = a.fma(INVERSE_P, ROUNDER).sub(ROUNDER).lanewise(FMA, -P, a);
b = b.fma(INVERSE_P, ROUNDER).sub(ROUNDER).lanewise(FMA, -P, b);
c = c.fma(INVERSE_P, ROUNDER).sub(ROUNDER).lanewise(FMA, -P, c);
a.intoArray(w0, i);
b.intoArray(w1, i);
      c.intoArray(w2, i);
      fromArray(SPECIES, rest, i).add(a).add(b.add(c)).intoArray(rest, i);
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
