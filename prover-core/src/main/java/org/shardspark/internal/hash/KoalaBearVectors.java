package org.shardspark.internal.hash;

import static jdk.incubator.vector.VectorOperators.ADD;
import static org.shardspark.internal.field.Field.KOALA_BEAR;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * SP1's permutation of one state, in vectors of doubles. Vector j has lane j of each four, so the
 * external layer's blocks take no shuffles. Residues are reduced as {@code cpu.device.Lanes} says,
 * and the internal layer's 2^−32 is remembered as in {@code cpu.merkle.KoalaBearBatch}.
 */
final class KoalaBearVectors {
  private static final VectorSpecies<Double> FOUR = DoubleVector.SPECIES_256;
  private static final int WIDTH = Poseidon2.WIDTH;
  private static final double P = KOALA_BEAR.p();
  private static final double INVERSE_P = 1 / P;
  private static final double ROUNDER = 0x1.8p52;
  private static final double ROUNDER_P = ROUNDER * P;

  private final double[] fullConstants = new double[Poseidon2.FULL_ROUNDS * WIDTH];
  private final double[] partialConstants;

  /** What the one cube of a partial round lacks to have the scale of the other lanes. */
  private final double[] partialFactors;

  /** d_i for every lane but the first, which the partial rounds keep apart. */
  private final double[] diagonal = new double[WIDTH];

  private final double lastScale;

  KoalaBearVectors(Poseidon2 permutation) {
    this.partialConstants = new double[permutation.partialRounds()];
    this.partialFactors = new double[permutation.partialRounds()];
    for (int lane = 1; lane < WIDTH; lane++) {
      diagonal[place(lane)] = 1 << KoalaBearPoseidon2.diagonalShift(lane);
    }
    int scale = scaleFullRounds(permutation, 0, 1);
    for (int round = 0; round < partialConstants.length; round++) {
      partialConstants[round] = KOALA_BEAR.divide(permutation.partialRoundConstant(round), scale);
      partialFactors[round] = KOALA_BEAR.power(scale, 2);
      scale = KOALA_BEAR.divide(scale, KOALA_BEAR.power(2, Integer.SIZE));
    }
    this.lastScale = scaleFullRounds(permutation, Poseidon2.FULL_ROUNDS / 2, scale);
  }

  void permute(int[] state) {
    double[] lanes = new double[WIDTH];
    for (int lane = 0; lane < WIDTH; lane++) {
      lanes[place(lane)] = state[lane];
    }
    externalLayer(lanes);
    for (int round = 0; round < Poseidon2.FULL_ROUNDS; round++) {
      if (round == Poseidon2.FULL_ROUNDS / 2) {
        partialRounds(lanes);
      }
      cubes(lanes, round);
      externalLayer(lanes);
    }
    for (int lane = 0; lane < WIDTH; lane++) {
      int value = (int) times(lanes[place(lane)], lastScale);
      state[lane] = value + ((value >> 31) & KOALA_BEAR.p());
    }
  }

  /** Lanes are below 2^37 in size, so their squares are below 2^76. */
  private void cubes(double[] lanes, int round) {
    DoubleVector rounder = DoubleVector.broadcast(FOUR, ROUNDER);
    for (int i = 0; i < WIDTH; i += 4) {
      DoubleVector x =
          DoubleVector.fromArray(FOUR, lanes, i)
              .add(DoubleVector.fromArray(FOUR, fullConstants, round * WIDTH + i));
      DoubleVector overP = x.mul(INVERSE_P);
      DoubleVector q = x.fma(overP, rounder);
      DoubleVector square = x.fma(x, q.fma(1 - P, ROUNDER_P)).sub(q);
      q = square.fma(overP, rounder);
      square.fma(x, q.fma(1 - P, ROUNDER_P)).sub(q).intoArray(lanes, i);
    }
  }

  private static void externalLayer(double[] lanes) {
    DoubleVector a = DoubleVector.fromArray(FOUR, lanes, 0);
    DoubleVector b = DoubleVector.fromArray(FOUR, lanes, 4);
    DoubleVector c = DoubleVector.fromArray(FOUR, lanes, 8);
    DoubleVector d = DoubleVector.fromArray(FOUR, lanes, 12);
    DoubleVector sum = a.add(b).add(c.add(d));
    DoubleVector first = sum.add(a.add(b).add(b));
    DoubleVector second = sum.add(b.add(c).add(c));
    DoubleVector third = sum.add(c.add(d).add(d));
    DoubleVector fourth = sum.add(d.add(a).add(a));
    first.add(first.reduceLanes(ADD)).intoArray(lanes, 0);
    second.add(second.reduceLanes(ADD)).intoArray(lanes, 4);
    third.add(third.reduceLanes(ADD)).intoArray(lanes, 8);
    fourth.add(fourth.reduceLanes(ADD)).intoArray(lanes, 12);
  }

  /**
   * The other lanes' next sum is Σ d_i·s_i plus 15 times this round's, so no cube waits for the
   * vectors. With lanes below 2^37, Σ d_i·s_i is below 2^53.
   */
  private void partialRounds(double[] lanes) {
    double first = lanes[0];
    double rest = 0;
    for (int i = 1; i < WIDTH; i++) {
      rest += lanes[i];
    }
    rest = reduced(rest);
    for (int round = 0; round < partialConstants.length; round++) {
      double x = first + partialConstants[round];
      double cube = times(times(x, x), times(x, partialFactors[round]));
      double sum = rest + cube;
      first = rest - cube;
      rest = reduced(Math.fma(WIDTH - 1, sum, internalLayer(lanes, sum)));
    }
    lanes[0] = first;
  }

  /** Returns Σ d_i·s_i of the lanes as they were. */
  private double internalLayer(double[] lanes, double sum) {
    DoubleVector weighted = DoubleVector.zero(FOUR);
    for (int i = 0; i < WIDTH; i += 4) {
      DoubleVector x =
          DoubleVector.fromArray(FOUR, lanes, i).mul(DoubleVector.fromArray(FOUR, diagonal, i));
      weighted = weighted.add(x);
      x.fma(INVERSE_P, ROUNDER)
          .sub(ROUNDER)
          .fma(DoubleVector.broadcast(FOUR, -P), x)
          .add(sum)
          .intoArray(lanes, i);
    }
    return weighted.reduceLanes(ADD);
  }

  private int scaleFullRounds(Poseidon2 permutation, int firstRound, int firstScale) {
    int scale = firstScale;
    for (int round = firstRound; round < firstRound + Poseidon2.FULL_ROUNDS / 2; round++) {
      for (int lane = 0; lane < WIDTH; lane++) {
        fullConstants[round * WIDTH + place(lane)] =
            KOALA_BEAR.divide(permutation.fullRoundConstant(round, lane), scale);
      }
      scale = KOALA_BEAR.power(scale, 3);
    }
    return scale;
  }

  private static double times(double a, double b) {
    double q = Math.fma(a, b * INVERSE_P, ROUNDER);
    return Math.fma(a, b, Math.fma(q, 1 - P, ROUNDER_P)) - q;
  }

  private static double reduced(double x) {
    return Math.fma(Math.fma(x, INVERSE_P, ROUNDER) - ROUNDER, -P, x);
  }

  private static int place(int lane) {
    return lane % 4 * 4 + lane / 4;
  }
}
