package org.shardspark.internal.gpu.merkle;

import static org.shardspark.internal.hash.Bn254Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Bn254Poseidon2.PARTIAL_ROUNDS;
import static org.shardspark.internal.hash.Bn254Poseidon2.WIDTH;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.field.wide.Modulus;
import org.shardspark.internal.field.wide.Residue;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.hash.Bn254Poseidon2;
import org.shardspark.internal.transcript.GrindingPuzzle;

/**
 * Launches {@code merkle_bn254.cu}. The round constants go with each launch, so a job that wraps
 * nothing never loads the module.
 */
record Bn254Kernels(Gpu gpu) implements HashKernels {
  private static final Kernel<HashLeaves> HASH_LEAVES =
      new Kernel<>("merkle_bn254", "bn254_hash_leaves", HashLeaves.class);
  private static final Kernel<HashLevels> HASH_LEVELS =
      new Kernel<>("merkle_bn254", "bn254_hash_levels", HashLevels.class);
  private static final Kernel<Grind> GRIND =
      new Kernel<>("merkle_bn254", "bn254_grind", Grind.class);

  private static final Permutation PERMUTATION =
      new Permutation(
          Bn254Poseidon2.ROUND_CONSTANTS.stream()
              .map(
                  constant ->
                      constant.shiftLeft(Residue.WORDS * Long.SIZE).mod(Modulus.BN254.prime))
              .toList());

  private record Permutation(
      @Length(WIDTH * FULL_ROUNDS + PARTIAL_ROUNDS) List<BigInteger> constants) {}

  private record State(@Length(WIDTH) List<BigInteger> lanes) {}

  private record HashLeaves(Leaves leaves, Pointer tree, Permutation permutation) {}

  private record HashLevels(Pointer tree, int count, int levels, Permutation permutation) {}

  private record Grind(
      State state, int place, int bits, int first, Pointer least, Permutation permutation) {}

  @Override
  public boolean hasPlainNodes() {
    return true;
  }

  @Override
  public void hashLeaves(Grid grid, Leaves leaves, Pointer tree) {
    gpu.launch(HASH_LEAVES, grid, new HashLeaves(leaves, tree, PERMUTATION));
  }

  @Override
  public void hashLevels(Grid grid, Pointer tree, int count, int levels) {
    gpu.launch(HASH_LEVELS, grid, new HashLevels(tree, count, levels, PERMUTATION));
  }

  @Override
  public void grind(Grid grid, GrindingPuzzle puzzle, int first, Pointer least) {
    int[] words = puzzle.stateWith(0);
    State state =
        new State(
            IntStream.range(0, WIDTH).mapToObj(lane -> Bn254Poseidon2.lane(words, lane)).toList());
    gpu.launch(
        GRIND, grid, new Grind(state, puzzle.place(), puzzle.bits(), first, least, PERMUTATION));
  }
}
