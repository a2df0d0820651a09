package org.shardspark.internal.cpu.merkle;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.FMA;
import static org.shardspark.internal.field.Field.KOALA_BEAR;
import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.function.Consumer;
import jdk.incubator.vector.DoubleVector;
import org.shardspark.internal.cpu.device.Residues;
import org.shardspark.internal.hash.KoalaBearPoseidon2;
import org.shardspark.internal.hash.Poseidon2;

/**
 * SP1's permutation on many states.
 *
 * <p>The factor 2^−32 of the internal layer is not applied but remembered: the true state is a
 * known scale times the stored one. Round constants are divided by that scale, a full round cubes
 * it, and it is multiplied in once at the end.
 *
 * <p>Each word is stored once in a full round, and once in a pair of partial rounds.
 */
public final class KoalaBearBatch extends Poseidon2Batch {
  private static final Poseidon2 PERMUTATION = Poseidon2.of(KOALA_BEAR);
  private static final int PARTIAL_ROUNDS = PERMUTATION.partialRounds();

  private static final double[][] FULL_CONSTANTS = new double[FULL_ROUNDS][WIDTH];
  private static final double[] PARTIAL_CONSTANTS = new double[PARTIAL_ROUNDS];

  /** What the one cube of a partial round lacks to have the scale of the other words. */
  private static final double[] PARTIAL_FACTORS = new double[PARTIAL_ROUNDS];

  /** The scale after each round. */
  private static final double[] FULL_SCALES = new double[FULL_ROUNDS];

  private static final double[] PARTIAL_SCALES = new double[PARTIAL_ROUNDS];

  /** d_i for every word but the first. */
  private static final double[] DIAGONAL = new double[WIDTH];

  static {
    for (int word = 1; word < WIDTH; word++) {
      DIAGONAL[word] = 1 << KoalaBearPoseidon2.diagonalShift(word);
    }
    int scale = scaleFullRounds(0, 1);
    for (int round = 0; round < PARTIAL_ROUNDS; round++) {
      PARTIAL_CONSTANTS[round] = KOALA_BEAR.divide(PERMUTATION.partialRoundConstant(round), scale);
      PARTIAL_FACTORS[round] = KOALA_BEAR.power(scale, 2);
      scale = KOALA_BEAR.divide(scale, KOALA_BEAR.power(2, Integer.SIZE));
      PARTIAL_SCALES[round] = scale;
    }
    scaleFullRounds(FULL_ROUNDS / 2, scale);
  }

  /** In the partial rounds, Σ s_i and Σ d_i·s_i over all words but the first. */
  private final double[][] moments = new double[2][SIZE];

  /** In the partial rounds, the sum of all words in each round of a pair. */
  private final double[][] sums = new double[2][SIZE];

  private final double[] shown = new double[SIZE];
  private final Residues residues = new Residues(KOALA_BEAR);

  public KoalaBearBatch() {
    super(KOALA_BEAR);
  }

  @Override
  public void permute(int count) {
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
      scaleSum(words[word], FULL_SCALES[FULL_ROUNDS - 1], word, count);
    }
  }

  /**
   * Shows the true values of a permutation to {@code steps} as they arise, word after word: the
   * input, the state after each full round and after the last partial one, and the first word after
   * each other partial round. The states are left undefined.
   */
  public void permute(int count, Consumer<double[]> steps) {
    clearClassSums(count);
    showState(1, count, steps);
    externalRound(null, count);
    showFullRounds(0, count, steps);
    settle(count);
    for (int round = 0; round < PARTIAL_ROUNDS; round++) {
      firstWord(round, count);
      if (round % 2 == 1) {
        otherWords(count);
      }
      if (round < PARTIAL_ROUNDS - 1) {
        residues.scale(shown, PARTIAL_SCALES[round], words[0], count);
        steps.accept(shown);
      }
    }
    clearClassSums(count);
    showState(PARTIAL_SCALES[PARTIAL_ROUNDS - 1], count, steps);
    showFullRounds(FULL_ROUNDS / 2, count, steps);
  }

  private void showFullRounds(int firstRound, int count, Consumer<double[]> steps) {
    for (int round = firstRound; round < firstRound + FULL_ROUNDS / 2; round++) {
      externalRound(FULL_CONSTANTS[round], count);
      showState(FULL_SCALES[round], count, steps);
    }
  }

  private void showState(double scale, int count, Consumer<double[]> steps) {
    for (int word = 0; word < WIDTH; word++) {
      scaleSum(shown, scale, word, count);
      steps.accept(shown);
    }
  }

  private void fullRounds(int firstRound, int count) {
    for (int round = firstRound; round < firstRound + FULL_ROUNDS / 2; round++) {
      externalRound(FULL_CONSTANTS[round], count);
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
    residues.combine(words[0], 1, words[0], 1, classSums[0], count);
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
      others = others.fma(inverseP, ROUNDER).sub(ROUNDER).lanewise(FMA, -p, others);
      DoubleVector x = fromArray(SPECIES, words[0], i).add(constant);
      DoubleVector q = x.lanewise(FMA, x.mul(inverseP), ROUNDER);
      DoubleVector square = x.fma(x, q.fma(1 - p, rounderP)).sub(q);
      q = x.fma(factor * inverseP, ROUNDER);
      DoubleVector scaled = x.lanewise(FMA, factor, q.fma(1 - p, rounderP)).sub(q);
      q = square.lanewise(FMA, scaled.mul(inverseP), ROUNDER);
      DoubleVector cube = square.fma(scaled, q.fma(1 - p, rounderP)).sub(q);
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
        x = x.fma(inverseP, ROUNDER).sub(ROUNDER).lanewise(FMA, -p, x).add(second);
        x.intoArray(words[word], i);
        plain = plain.add(x);
        weighted = x.fma(d, weighted);
      }
      plain.intoArray(moments[0], i);
      weighted.intoArray(moments[1], i);
    }
  }

  /** out = scale·(a word + its class sum). */
  private void scaleSum(double[] out, double scale, int index, int count) {
    double[] word = words[index];
    double[] classSum = classSums[index % 4];
    for (int i = 0; i < count; i += LANES) {
      DoubleVector x = fromArray(SPECIES, word, i).add(fromArray(SPECIES, classSum, i));
      DoubleVector q = x.fma(scale * inverseP, ROUNDER);
      x.lanewise(FMA, scale, q.fma(1 - p, rounderP)).sub(q).intoArray(out, i);
    }
  }

  /** Fills in the constants of half the full rounds, and returns the scale after them. */
  private static int scaleFullRounds(int firstRound, int firstScale) {
    int scale = firstScale;
    for (int round = firstRound; round < firstRound + FULL_ROUNDS / 2; round++) {
      for (int i = 0; i < WIDTH; i++) {
        FULL_CONSTANTS[round][i] =
            KOALA_BEAR.divide(PERMUTATION.fullRoundConstant(round, i), scale);
      }
      scale = KOALA_BEAR.power(scale, 3);
      FULL_SCALES[round] = scale;
    }
    return scale;
  }
}
