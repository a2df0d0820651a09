package org.shardspark.internal.sp1.rows.precompile.call;

import java.util.List;
import org.shardspark.internal.rows.Columns;
import org.shardspark.internal.rows.Int;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.sp1.rows.gadget.Accesses;
import org.shardspark.internal.sp1.rows.gadget.Addresses;
import org.shardspark.internal.sp1.rows.record.Footprint;

/**
 * The columns in which a chip shows a call: its clock, its pointers and its accesses. The machine
 * has no names for a precompile's columns, so a program must set them in the chip's order.
 */
public record CallColumns(Row row, CallRecord layout) {
  /** What a padding row has for a word that holds 1: an access at the clock 1, after one at 0. */
  public static void readOfOne(Row row, String operand, int word) {
    Int one = row.constant(1);
    Accesses.memoryWithBytes(accessOf(row, operand, word), one, row.constant(0), one);
  }

  public Int argument(int index) {
    return row.word(layout.argument(index));
  }

  public void clock() {
    clock(row.word(CallRecord.CLOCK));
  }

  public void clock(Int clock) {
    row.columns()
        .set("clk_high", Accesses.clockHigh(clock))
        .set("clk_low", Accesses.clockLow(clock));
  }

  /** An argument, with the columns that show it to point into memory. */
  public void pointer(String operand, int argument) {
    Addresses.ofArgument(row.columns().in(operand + "_ptr"), argument(argument));
  }

  /** The read of an argument's register, which only those after a1 need. */
  public void register(String operand, int argument) {
    Accesses.memory(
        row.columns().in(operand + "_register"),
        argument(argument),
        row.word(layout.argumentClock(argument)),
        row.word(CallRecord.CLOCK));
  }

  public void address(String name, Int address) {
    Addresses.ofWord(row.columns().in(name), address);
  }

  /** Those of the first words that an argument points to. */
  public void addresses(String operand, int argument, int words) {
    for (int word = 0; word < words; word++) {
      Int address = argument(argument).plus((long) Long.BYTES * word);
      Addresses.ofWord(row.columns().in(operand + "_addrs", word), address);
    }
  }

  /** An access that differs from row to row. It returns the word's earlier value. */
  public Int access(String name, Int access, Int clock) {
    Int value = row.word(access.plus(layout.earlierValue(0)));
    Int earlier = row.word(access.plus(layout.earlierClock(0)));
    Accesses.memory(row.columns().in(name), value, earlier, clock);
    return value;
  }

  public void accesses(String operand, List<Integer> accesses) {
    fill(operand, accesses, Accesses::memory);
  }

  public void accessesWithBytes(String operand, List<Integer> accesses) {
    fill(operand, accesses, Accesses::memoryWithBytes);
  }

  private interface Gadget {
    void fill(Columns columns, Int earlierValue, Int earlierClock, Int clock);
  }

  private void fill(String operand, List<Integer> accesses, Gadget gadget) {
    for (int index : accesses) {
      Footprint.Access access = layout.accesses().get(index);
      gadget.fill(
          accessOf(row, operand, access.word()),
          row.word(layout.earlierValue(index)),
          row.word(layout.earlierClock(index)),
          row.word(CallRecord.CLOCK).plus(access.delay()));
    }
  }

  private static Columns accessOf(Row row, String operand, int word) {
    return row.columns().in(operand + "_access", word);
  }
}
