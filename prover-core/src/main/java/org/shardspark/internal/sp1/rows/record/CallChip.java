package org.shardspark.internal.sp1.rows.record;

import java.nio.LongBuffer;
import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.rows.RowProgram;

/** A precompile's chip, with its row program and the way from calls to that program's records. */
public record CallChip(String chip, Function<Chip, RowProgram> program, Writer writer) {
  /** Several threads may use it at once. */
  public interface Writer {
    /**
     * Fills {@code records}, which has just the room for the calls' rows, with relative puts.
     * Throws {@link ArithmeticException} for operands that the chip cannot prove.
     */
    void write(List<Call> calls, LongBuffer records);
  }
}
