package org.shardspark.internal.sp1.rows.precompile.hash;

import static org.shardspark.internal.rows.hash.Keccak.LANES;
import static org.shardspark.internal.rows.hash.Keccak.ROUNDS;

import java.util.List;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.rows.hash.Keccak;
import org.shardspark.internal.rows.hash.KeccakRound;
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
    columns.set("step_flags", KeccakRound.flags(row)).set("export", 0);
    KeccakRound.fill(row, STATES, columns::set);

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
    List<Int> output = KeccakRound.lanes(LANES, lane -> row.word(CONTROL.written(lane)));
    row.columns().set("final_value", KeccakRound.split(output, Short.SIZE));
  }
}
