package org.shardspark.internal.grumpkin.cpu;

import static org.shardspark.internal.grumpkin.cpu.Moduli.SCALAR;

import java.math.BigInteger;
import java.util.List;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.grumpkin.PoseidonConstants;

/** One thread's Poseidon, as {@link PoseidonConstants} describes it. */
final class Poseidon {
  private final int width;
  private final int halfFullRounds;
  private final int partialRounds;
  private final Residue tag;
  private final Residue[] roundConstants;
  private final Residue[] mds;
  private final Residue[] preSparse;
  private final Residue[] sparse;
  private final Residue[] state;
  private final Residue[] powers;
  private final Residue term = SCALAR.zero();
  private int nextConstant;

  Poseidon(PoseidonConstants constants) {
    width = constants.width();
    halfFullRounds = constants.halfFullRounds();
    partialRounds = constants.partialRounds();
    tag = SCALAR.of(constants.tag());
    roundConstants = residues(constants.roundConstants());
    mds = residues(constants.mds());
    preSparse = residues(constants.preSparse());
    sparse = residues(constants.sparse());
    state = SCALAR.zeros(width);
    powers = SCALAR.zeros(width);
  }

  /** The register for an input of the next digest. */
  Residue input(int index) {
    return state[index + 1];
  }

  /** It uses the inputs up, and its register is one of theirs. */
  Residue digest() {
    state[0].set(tag);
    nextConstant = 0;
    addConstants(state);
    for (int round = 1; round <= halfFullRounds; round++) {
      fullRound(round < halfFullRounds ? mds : preSparse);
    }
    for (int round = 0; round < partialRounds; round++) {
      partialRound(round * (2 * width - 1));
    }
    for (int round = 1; round < halfFullRounds; round++) {
      fullRound(mds);
    }
    raiseAll();
    return mix(1, mds);
  }

  private void fullRound(Residue[] matrix) {
    raiseAll();
    addConstants(powers);
    for (int i = 0; i < width; i++) {
      mix(i, matrix);
    }
  }

  private void partialRound(int firstValue) {
    Residue first = raise(0).add(roundConstants[nextConstant++]);
    state[0].set(first).multiply(sparse[firstValue]);
    for (int j = 1; j < width; j++) {
      state[0].add(term.set(state[j]).multiply(sparse[firstValue + j]));
      state[j].add(term.set(first).multiply(sparse[firstValue + width + j - 1]));
    }
  }

  private void addConstants(Residue[] elements) {
    for (Residue element : elements) {
      element.add(roundConstants[nextConstant++]);
    }
  }

  private void raiseAll() {
    for (int j = 0; j < width; j++) {
      raise(j);
    }
  }

  private Residue raise(int j) {
    return powers[j].set(state[j]).square().square().multiply(state[j]);
  }

  private Residue mix(int i, Residue[] matrix) {
    state[i].clear();
    for (int j = 0; j < width; j++) {
      state[i].add(term.set(powers[j]).multiply(matrix[j * width + i]));
    }
    return state[i];
  }

  private static Residue[] residues(List<BigInteger> values) {
    return values.stream().map(SCALAR::of).toArray(Residue[]::new);
  }
}
