package org.shardspark.internal.cpu.merkle;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.FMA;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;

import java.util.Arrays;
import jdk.incubator.vector.DoubleVector;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.cpu.device.Lanes;
import org.shardspark.internal.cpu.device.Tile;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.hash.Poseidon2;

/**
 * {@link Poseidon2} on many states at once, with an array for each word of the state. Java's arrays
 * are not aligned to cache lines, so stores cost more than arithmetic.
 */
abstract class Poseidon2Batch extends Lanes {
  static final int SIZE = Tile.SIZE;

  final double[][] words = new double[WIDTH][SIZE];

  /** In the full rounds, the sum of each class of words mod 4, which its words have yet to gain. */
  final double[][] classSums = new double[4][SIZE];

  Poseidon2Batch(Field field) {
    super(field);
  }

  static Poseidon2Batch of(Field field) {
    return field == Field.KOALA_BEAR ? new KoalaBearBatch() : new BabyBearBatch();
  }

  /** One word of every state. */
  public final double[] word(int index) {
    return words[index];
  }

  /** Permutes the first {@code count} states, whose words have at most 31 bits. */
  abstract void permute(int count);

  final void clearClassSums(int count) {
    for (double[] sum : classSums) {
      Arrays.fill(sum, 0, count, 0);
    }
  }

  /**
   * Cubes, if there are constants to add first, then the external layer, whose rows sum to 35 <
   * 2^6.
   */
  final void externalRound(double @Nullable [] constants, int count) {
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
          DoubleVector overP = a.mul(inverseP);
          DoubleVector q = a.lanewise(FMA, overP, ROUNDER);
          DoubleVector square = a.fma(a, q.fma(1 - p, rounderP)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          a = square.fma(a, q.fma(1 - p, rounderP)).sub(q);

          b = b.add(constants[word + 1]);
          overP = b.mul(inverseP);
          q = b.lanewise(FMA, overP, ROUNDER);
          square = b.fma(b, q.fma(1 - p, rounderP)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          b = square.fma(b, q.fma(1 - p, rounderP)).sub(q);

          c = c.add(constants[word + 2]);
          overP = c.mul(inverseP);
          q = c.lanewise(FMA, overP, ROUNDER);
          square = c.fma(c, q.fma(1 - p, rounderP)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          c = square.fma(c, q.fma(1 - p, rounderP)).sub(q);

          d = d.add(constants[word + 3]);
          overP = d.mul(inverseP);
          q = d.lanewise(FMA, overP, ROUNDER);
          square = d.fma(d, q.fma(1 - p, rounderP)).sub(q);
          q = square.lanewise(FMA, overP, ROUNDER);
          d = square.fma(d, q.fma(1 - p, rounderP)).sub(q);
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
}
