package org.shardspark.internal.sp1.rows.precompile.hash;

import static org.shardspark.internal.sp1.rows.precompile.hash.Keccak.LANES;
import static org.shardspark.internal.sp1.rows.precompile.hash.Keccak.ROUNDS;
import static org.shardspark.internal.sp1.rows.precompile.hash.Keccak.SIDE;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.precompile.call.CallColumns;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** Keccak's permutation: one chip has a row for each round, and the other accesses the state. */
public final class KeccakChips {
  private static final CallRecord CONTROL = new CallRecord(Precompile.KECCAK_PERMUTE);

  /** The state that is read is the first round's input, and those of the others follow it. */
  private static final CallRecord PERMUTATION =
      new CallRecord(List.of(Precompile.KECCAK_PERMUTE), access -> !access.writes());

  private static final int STATES = PERMUTATION.earlierValue(0);
  private static final RecordShape SHAPE = new RecordShape(STATES + ROUNDS * LANES, ROUNDS);

  private KeccakChips() {}

  public static List<CallChip> all() {
    return List.of(
        new CallChip(
            "KeccakPermute",
            chip ->
                new RowProgram(Field.KOALA_BEAR, chip, SHAPE, KeccakChips::fillRound, padding()),
            PERMUTATION.writer(
                SHAPE.words(), batch -> batch.forEach(record -> Keccak.unroll(record, STATES)))),
        CONTROL.chip("KeccakPermuteControl", KeccakChips::fillControl));
  }

  /** Padding rows permute a state of zeros, at the clock 0, which no call has. */
  private static long[] padding() {
    long[] record = new long[SHAPE.words()];
    Keccak.unroll(record, STATES);
    return record;
  }

  private static void fillRound(Row row) {
    Columns columns = row.columns();
    Int round = row.step();
    List<Int> input = lanes(LANES, lane -> row.word(round.times(LANES).plus(STATES + lane)));
    columns.set("step_flags", lanes(ROUNDS, round::isEqual)).set("export", 0);
    columns.set("preimage", split(lanes(LANES, lane -> row.word(STATES + lane)), Short.SIZE));
    columns.set("input", split(input, Short.SIZE));

    List<Int> parities =
        lanes(
            SIDE,
            x ->
                lanes(SIDE, y -> input.get(x + SIDE * y)).stream()
                    .reduce(row.constant(0), Int::xor));
    List<Int> effects =
        lanes(SIDE, x -> around(parities, x, 4).xor(rotateLeft(around(parities, x, 1), 1)));
    List<Int> theta = lanes(LANES, lane -> input.get(lane).xor(effects.get(lane % SIDE)));
    columns.set("parities", split(parities, 1));
    columns.set(
        "affected_parities", split(lanes(SIDE, x -> parities.get(x).xor(effects.get(x))), 1));
    columns.set("theta", split(theta, 1));

    List<Int> moved =
        lanes(LANES, i -> rotateLeft(theta.get(Keccak.source(i)), Keccak.rotation(i)));
    List<Int> chi =
        lanes(LANES, i -> moved.get(i).xor(around(moved, i, 1).not().and(around(moved, i, 2))));
    Int iota = chi.get(0).xor(row.pick(Keccak.roundConstants(), round));
    columns.set("chi", split(chi, Short.SIZE));
    columns.set("chi_bits", split(List.of(chi.get(0)), 1));
    columns.set("iota", split(List.of(iota), Short.SIZE));

    CallColumns call = new CallColumns(row, PERMUTATION);
    Int isReal = row.word(CallRecord.CLOCK).isNonZero();
    call.clock();
    call.address("state_addr", call.argument(0));
    columns.set("index", isReal.select(round, 0)).set("is_real", isReal);
  }

  private static void fillControl(Row row) {
    CallColumns call = new CallColumns(row, CONTROL);
    List<Integer> accesses = CONTROL.through(0);
    call.clock();
    call.pointer("state", 0);
    call.addresses("state", 0, LANES);
    row.columns().set("is_real", 1);
    call.accesses("initial", accesses.subList(0, LANES));
    call.accesses("final", accesses.subList(LANES, 2 * LANES));
    List<Int> output = lanes(LANES, lane -> row.word(CONTROL.written(lane)));
    row.columns().set("final_value", split(output, Short.SIZE));
  }

  private static List<Int> lanes(int count, IntFunction<Int> lane) {
    return IntStream.range(0, count).mapToObj(lane).toList();
  }

  private static Int around(List<Int> lanes, int lane, int places) {
    return lanes.get(Keccak.along(lane, places));
  }

  private static Int rotateLeft(Int lane, int amount) {
    return lane.rotateRight(-amount, Long.SIZE);
  }

  private static List<Int> split(List<Int> lanes, int width) {
    return lanes.stream().flatMap(lane -> lane.split(width, Long.SIZE / width).stream()).toList();
  }
}
