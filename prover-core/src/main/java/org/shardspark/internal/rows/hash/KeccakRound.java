package org.shardspark.internal.rows.hash;

import static org.shardspark.internal.rows.hash.Keccak.LANES;
import static org.shardspark.internal.rows.hash.Keccak.ROUNDS;
import static org.shardspark.internal.rows.hash.Keccak.SIDE;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;

/** A row of Plonky3's AIR of Keccak, which SP1 and OpenVM both extend. */
public final class KeccakRound {
  private KeccakRound() {}

  /** The columns before {@code export}. */
  public static List<Int> flags(Row row) {
    return lanes(ROUNDS, row.step()::isEqual);
  }

  /**
   * Gives the columns after {@code export}, in their order, as groups with names.
   *
   * @param states the word of the record from which it has the input of each round
   */
  public static void fill(Row row, int states, BiConsumer<String, List<Int>> columns) {
    Int round = row.step();
    List<Int> input = lanes(LANES, lane -> row.word(round.times(LANES).plus(states + lane)));
    columns.accept("preimage", split(lanes(LANES, lane -> row.word(states + lane)), Short.SIZE));
    columns.accept("input", split(input, Short.SIZE));

    List<Int> parities =
        lanes(
            SIDE,
            x ->
                lanes(SIDE, y -> input.get(x + SIDE * y)).stream()
                    .reduce(row.constant(0), Int::xor));
    List<Int> effects =
        lanes(SIDE, x -> around(parities, x, 4).xor(rotateLeft(around(parities, x, 1), 1)));
    List<Int> theta = lanes(LANES, lane -> input.get(lane).xor(effects.get(lane % SIDE)));
    columns.accept("parities", split(parities, 1));
    columns.accept(
        "affected_parities", split(lanes(SIDE, x -> parities.get(x).xor(effects.get(x))), 1));
    columns.accept("theta", split(theta, 1));

    List<Int> moved =
        lanes(LANES, i -> rotateLeft(theta.get(Keccak.source(i)), Keccak.rotation(i)));
    List<Int> chi =
        lanes(LANES, i -> moved.get(i).xor(around(moved, i, 1).not().and(around(moved, i, 2))));
    Int iota = chi.get(0).xor(row.pick(Keccak.roundConstants(), round));
    columns.accept("chi", split(chi, Short.SIZE));
    columns.accept("chi_bits", split(List.of(chi.get(0)), 1));
    columns.accept("iota", split(List.of(iota), Short.SIZE));
  }

  public static List<Int> lanes(int count, IntFunction<Int> lane) {
    return IntStream.range(0, count).mapToObj(lane).toList();
  }

  /** Each lane as limbs of so many bits. */
  public static List<Int> split(List<Int> lanes, int width) {
    return lanes.stream().flatMap(lane -> lane.split(width, Long.SIZE / width).stream()).toList();
  }

  private static Int around(List<Int> lanes, int lane, int places) {
    return lanes.get(Keccak.along(lane, places));
  }

  private static Int rotateLeft(Int lane, int amount) {
    return lane.rotateRight(-amount, Long.SIZE);
  }
}
