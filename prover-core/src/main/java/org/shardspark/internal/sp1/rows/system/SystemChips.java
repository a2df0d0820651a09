package org.shardspark.internal.sp1.rows.system;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.record.InstructionRecord;

/** The row programs of SP1's chips for memory, carries and system calls. Their padding is 0. */
public final class SystemChips {
  private SystemChips() {}

  /** By the chip's name. */
  public static Map<String, Function<Chip, RowProgram>> programs() {
    return Map.of(
        LocalWord.CHIP, program(LocalWord.WORDS, LocalWord::describe),
        GlobalWord.FIRST_CHIP, program(GlobalWord.WORDS, GlobalWord::describe),
        GlobalWord.LAST_CHIP, program(GlobalWord.WORDS, GlobalWord::describe),
        MemoryBump.CHIP, program(MemoryBump.WORDS, MemoryBump::describe),
        StateBump.CHIP, program(StateBump.WORDS, StateBump::describe),
        SystemCall.CHIP, program(InstructionRecord.WORDS_OF_SYSTEM_CALL, SystemCall::describe),
        DeferredCall.SENDING_CHIP, program(DeferredCall.WORDS, DeferredCall::describe),
        DeferredCall.RECEIVING_CHIP, program(DeferredCall.WORDS, DeferredCall::describe));
  }

  private static Function<Chip, RowProgram> program(int words, Consumer<Row> description) {
    return chip -> new RowProgram(Field.KOALA_BEAR, chip, new RecordShape(words, 1), description);
  }
}
