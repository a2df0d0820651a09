package org.shardspark.internal.sp1.rows.precompile.hash;

import java.util.List;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.precompile.call.CallColumns;
import org.shardspark.internal.sp1.rows.precompile.call.CallRecord;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Precompile;

/** SHA-256's message schedule, with a row for each of the words 16 to 63. */
public final class ShaExtendChips {
  private static final int FIRST = 16;
  private static final int STEPS = 48;

  /** How far back the words lie that a step accesses, in order. It writes the last. */
  private static final List<Integer> DISTANCES = List.of(15, 2, 16, 7, 0);

  private static final CallRecord SCHEDULE = new CallRecord(Precompile.SHA_EXTEND);
  private static final CallRecord CONTROL =
      new CallRecord(List.of(Precompile.SHA_EXTEND), access -> false);

  private ShaExtendChips() {}

  public static List<CallChip> all() {
    RecordShape shape = new RecordShape(SCHEDULE.firstDerived(), STEPS);
    return List.of(
        new CallChip(
            "ShaExtend",
            chip -> new RowProgram(Field.KOALA_BEAR, chip, shape, ShaExtendChips::fillStep),
            SCHEDULE.writer()),
        CONTROL.chip("ShaExtendControl", ShaExtendChips::fillControl));
  }

  private static void fillStep(Row row) {
    CallColumns call = new CallColumns(row, SCHEDULE);
    Int start = row.word(CallRecord.CLOCK).plus(1);
    Int clock = start.plus(row.step());
    Int index = row.step().plus(FIRST);
    call.clock(start);
    row.columns()
        .set("next_clk_16_24", clock.bits(16, 8))
        .set("next_clk_0_16", clock.bits(0, 16))
        .set("is_overflow", clock.xor(start).shiftRight(24).isNonZero());
    call.address("w_ptr", call.argument(0));
    for (int back : DISTANCES) {
      call.address(name(back) + "_ptr", call.argument(0).plus(index.minus(back).times(Long.BYTES)));
    }
    row.columns().set("i", index);

    ShaWords words = new ShaWords(row.columns());
    Int s0 = words.lowerSigma("s0", access(call, 15, clock), 7, 18, 3);
    Int s1 = words.lowerSigma("s1", access(call, 2, clock), 17, 19, 10);
    words.sum("sum", s0, s1, access(call, 16, clock), access(call, 7, clock));
    access(call, 0, clock);
    row.columns().set("is_real", 1);
  }

  private static void fillControl(Row row) {
    CallColumns call = new CallColumns(row, CONTROL);
    call.clock();
    call.pointer("w", 0);
    for (int word : List.of(FIRST - 1, FIRST, FIRST + STEPS - 1)) {
      call.address("w_" + word + "_addr", call.argument(0).plus((long) Long.BYTES * word));
    }
    row.columns().set("is_real", 1);
  }

  private static Int access(CallColumns call, int back, Int clock) {
    Int access = call.row().step().times(DISTANCES.size()).plus(DISTANCES.indexOf(back));
    return call.access(name(back), access, clock).bits(0, Integer.SIZE);
  }

  private static String name(int back) {
    return "w_i_minus_" + back;
  }
}
