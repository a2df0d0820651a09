package org.shardspark.internal.openvm.rows;

import static org.shardspark.internal.field.Field.BABY_BEAR;
import static org.shardspark.internal.hash.Poseidon2.FULL_ROUNDS;
import static org.shardspark.internal.hash.Poseidon2.WIDTH;
import static org.shardspark.internal.rows.hash.Poseidon2Lanes.externalLayer;
import static org.shardspark.internal.rows.hash.Poseidon2Lanes.lanes;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.hash.BabyBearPoseidon2;
import org.shardspark.internal.hash.Poseidon2;
import org.shardspark.internal.rows.Element;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.hash.Keccak;
import org.shardspark.internal.rows.hash.KeccakRound;
import org.shardspark.internal.rows.hash.Poseidon2Lanes;

/** The chips of permutations. Each is Plonky3's AIR, with a few more columns at its end. */
final class Hashes {
  private static final Poseidon2 CONSTANTS = Poseidon2.of(BABY_BEAR);
  private static final int POSEIDON2_COLUMNS = 299;

  /** The input, and then up to two multiplicities, all in halves of words. */
  private static final RecordShape POSEIDON2 = new RecordShape(WIDTH / 2 + 1, 1);

  /** The time, which is never 0, and the input of each round. */
  private static final RecordShape KECCAK =
      new RecordShape(1 + Keccak.ROUNDS * Keccak.LANES, Keccak.ROUNDS);

  private Hashes() {}

  /** Padding rows permute a state of zeros, in both chips. */
  static RowProgram poseidon2(Chip chip) {
    Consumer<Row> fill =
        row -> {
          permute(row, Poseidon2Lanes.elements(row, 0));
          for (int more = 0; more < chip.mainWidth() - POSEIDON2_COLUMNS; more++) {
            row.append(row.half(WIDTH + more));
          }
        };
    return new RowProgram(BABY_BEAR, chip, POSEIDON2, fill, new long[POSEIDON2.words()]);
  }

  static RowProgram keccak(Chip chip) {
    long[] padding = new long[KECCAK.words()];
    Keccak.unroll(padding, 1);
    return new RowProgram(BABY_BEAR, chip, KECCAK, Hashes::keccakRound, padding);
  }

  private static void keccakRound(Row row) {
    Int time = row.step().isEqual(Keccak.ROUNDS - 1).select(row.word(0), 0);
    row.append(KeccakRound.flags(row)).append(time.isNonZero());
    KeccakRound.fill(row, 1, (name, values) -> row.append(values));
    row.append(time);
  }

  /** A full round has its S-boxes' cubes and its output, and a partial one its cube and power. */
  private static void permute(Row row, List<Int> input) {
    row.append(row.constant(1)).append(input);
    List<Int> state = externalLayer(input);
    for (int round = 0; round < FULL_ROUNDS; round++) {
      if (round == FULL_ROUNDS / 2) {
        for (int partial = 0; partial < CONSTANTS.partialRounds(); partial++) {
          state = partialRound(row, state, CONSTANTS.partialRoundConstant(partial));
        }
      }
      state = fullRound(row, state, round);
    }
  }

  private static List<Int> fullRound(Row row, List<Int> state, int round) {
    List<Int> output =
        externalLayer(lanes(i -> sbox(row, state.get(i), CONSTANTS.fullRoundConstant(round, i))));
    row.append(output);
    return output;
  }

  private static List<Int> partialRound(Row row, List<Int> state, int constant) {
    List<Int> boxed = new ArrayList<>(state);
    boxed.set(0, sbox(row, state.get(0), constant));
    row.append(boxed.get(0));
    Int sum = Poseidon2Lanes.sum(boxed);
    return lanes(
        i -> boxed.get(i).times(BabyBearPoseidon2.diagonal(i)).plus(sum).element().canonical());
  }

  /** Appends the cube, and returns the seventh power. */
  private static Int sbox(Row row, Int lane, int constant) {
    Element base = lane.element().plus(constant);
    Element cube = base.times(base).times(base);
    row.append(cube);
    return cube.times(cube).times(base).canonical();
  }
}
