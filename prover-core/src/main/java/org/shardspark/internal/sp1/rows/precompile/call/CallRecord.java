package org.shardspark.internal.sp1.rows.precompile.call;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.rows.RecordShape;
import org.shardspark.internal.rows.Row;
import org.shardspark.internal.rows.RowProgram;
import org.shardspark.internal.sp1.rows.record.Call;
import org.shardspark.internal.sp1.rows.record.CallChip;
import org.shardspark.internal.sp1.rows.record.Footprint.Access;
import org.shardspark.internal.sp1.rows.record.Precompile;

/**
 * The layout of a call's record. It has these runs of words:
 *
 * <ol>
 *   <li>the call's clock, and which of the chip's precompiles it calls;
 *   <li>the arguments, and the earlier clocks of their registers;
 *   <li>the earlier clocks of the words that it accesses, and then their earlier values;
 *   <li>the values that it writes;
 *   <li>whatever the chip derives from those.
 * </ol>
 */
public final class CallRecord {
  public static final int CLOCK = 0;
  public static final int VARIANT = 1;

  private static final int ARGUMENTS = 2;

  /** So many records are derived together, and still fit a core's cache. */
  private static final int BATCH = 128;

  private final List<Precompile> variants;
  private final int arguments;
  private final List<Access> accesses;
  private final int[] entries;
  private final int[] writtenEntries;

  /** The precompiles have one footprint, of which the record holds the {@code kept} accesses. */
  public CallRecord(List<Precompile> variants, Predicate<Access> kept) {
    this.variants = variants;
    this.arguments = variants.get(0).arguments();
    this.accesses = variants.get(0).footprint().accesses().stream().filter(kept).toList();
    this.entries = accesses.stream().mapToInt(Access::entry).toArray();
    this.writtenEntries =
        accesses.stream().filter(Access::writes).mapToInt(write -> write.entry() + 1).toArray();
  }

  public CallRecord(Precompile... variants) {
    this(List.of(variants), access -> true);
  }

  public List<Access> accesses() {
    return accesses;
  }

  /** The accesses through one argument, as indexes of {@link #accesses}. */
  public List<Integer> through(int argument) {
    return IntStream.range(0, accesses.size())
        .filter(access -> accesses.get(access).argument() == argument)
        .boxed()
        .toList();
  }

  public int argument(int index) {
    return ARGUMENTS + index;
  }

  public int argumentClock(int index) {
    return argument(arguments) + index;
  }

  public int earlierClock(int access) {
    return argumentClock(arguments) + access;
  }

  public int earlierValue(int access) {
    return earlierClock(entries.length) + access;
  }

  /** The first word of the number that an argument points to. */
  public int operand(int argument) {
    return earlierValue(through(argument).get(0));
  }

  /** Writes are counted without the reads between them. */
  public int written(int write) {
    return earlierValue(entries.length) + write;
  }

  public int firstDerived() {
    return written(writtenEntries.length);
  }

  /** For records from which nothing is derived. */
  public CallChip.Writer writer() {
    return writer(firstDerived(), batch -> {});
  }

  /** A chip that derives nothing, has one row for each call, and pads with zeros. */
  public CallChip chip(String name, Consumer<Row> recorded) {
    RecordShape shape = new RecordShape(firstDerived(), 1);
    return new CallChip(
        name, chip -> new RowProgram(Field.KOALA_BEAR, chip, shape, recorded), writer());
  }

  /** {@code derive} must set every word from {@link #firstDerived} on, since arrays are reused. */
  public CallChip.Writer writer(int words, Consumer<List<long[]>> derive) {
    return (calls, records) -> {
      List<long[]> room = Arrays.asList(new long[Math.min(BATCH, calls.size())][words]);
      for (int first = 0; first < calls.size(); first += BATCH) {
        List<long[]> batch = room.subList(0, Math.min(BATCH, calls.size() - first));
        for (int i = 0; i < batch.size(); i++) {
          copy(calls.get(first + i), batch.get(i));
        }
        derive.accept(batch);
        batch.forEach(records::put);
      }
    };
  }

  private void copy(Call call, long[] record) {
    record[CLOCK] = call.clock();
    record[VARIANT] = variants.indexOf(call.precompile());
    for (int i = 0; i < arguments; i++) {
      record[argument(i)] = call.argument(i);
      record[argumentClock(i)] = i < 2 ? 0 : call.argumentClock(i);
    }
    for (int i = 0; i < entries.length; i++) {
      record[earlierClock(i)] = call.entryClock(entries[i]);
      record[earlierValue(i)] = call.entryValue(entries[i]);
    }
    for (int i = 0; i < writtenEntries.length; i++) {
      record[written(i)] = call.entryValue(writtenEntries[i]);
    }
  }
}
