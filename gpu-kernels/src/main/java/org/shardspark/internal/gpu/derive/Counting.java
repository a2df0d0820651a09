package org.shardspark.internal.gpu.derive;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.gpu.derive.SenderTable.RowForm;
import org.shardspark.internal.gpu.derive.SenderTable.RowTerm;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/** Counts all senders' tallies in one launch, into the counters of all tables end to end. */
final class Counting {
  @Mirrors("multiplicities::THREADS")
  private static final int THREADS = 256;

  @Mirrors("multiplicities::LOG_BLOCK_ROWS")
  private static final int LOG_BLOCK_ROWS = 13;

  private static final Kernel<CountTallies> COUNT =
      new Kernel<>("multiplicities", "count_tallies", CountTallies.class);
  private static final Kernel<StoreCounters> STORE =
      new Kernel<>("multiplicities", "store_counters", StoreCounters.class);

  private record Forms(
      RowForm multiplicity,
      RowForm guard,
      RowForm part,
      RowForm offset,
      int firstPart,
      int parts) {}

  private record CountTallies(
      StructPointer<SenderTable.Entry> senders,
      StructPointer<Forms> tallies,
      StructPointer<RowTerm> terms,
      StructPointer<Span> parts,
      Pointer counters) {}

  private record StoreCounters(Pointer counters, int count, Pointer cells) {}

  private final Gpu gpu;
  private final GpuMatrix stacked;
  private final List<CounterTable> tables;
  private final List<Span> parts = new ArrayList<>();
  private final int[] firstParts;
  private final int[] firstCounters;

  Counting(Gpu gpu, GpuMatrix stacked, List<CounterTable> tables) {
    this.gpu = gpu;
    this.stacked = stacked;
    this.tables = tables;
    this.firstParts = new int[tables.size()];
    this.firstCounters = new int[tables.size() + 1];
    for (int t = 0; t < tables.size(); t++) {
      firstParts[t] = parts.size();
      for (Span part : tables.get(t).parts()) {
        parts.add(new Span(firstCounters[t] + part.start(), part.length()));
      }
      firstCounters[t + 1] = firstCounters[t] + tables.get(t).cells().length();
    }
  }

  void count(List<Sender<Tally>> senders) {
    try (Buffer counters = gpu.arena().allocate((long) firstCounters[tables.size()] * Long.BYTES);
        StructArray<Span> spans = gpu.upload(Span.class, parts);
        SenderTable<Forms> table = upload(senders)) {
      gpu.queue().fill(counters.address(), counters.bytes() / Integer.BYTES, 0);
      gpu.launch(
          COUNT,
          Grid.of(table.blocks(), THREADS),
          new CountTallies(table.senders(), table.lookups(), table.terms(), spans, counters));
      for (int t = 0; t < tables.size(); t++) {
        Span cells = tables.get(t).cells();
        gpu.launch(
            STORE,
            Grid.covering(cells.length(), THREADS),
            new StoreCounters(
                counters.plus((long) firstCounters[t] * Long.BYTES),
                cells.length(),
                stacked.pointer(cells.start())));
      }
    }
  }

  private SenderTable<Forms> upload(List<Sender<Tally>> senders) {
    return SenderTable.upload(
        gpu,
        stacked,
        senders,
        sender ->
            (long) sender.lookups().size() * Bits.shiftCeiling(sender.height(), LOG_BLOCK_ROWS),
        Forms.class,
        (tally, place) ->
            new Forms(
                place.apply(tally.multiplicity()),
                place.apply(tally.guard()),
                place.apply(tally.part()),
                place.apply(tally.offset()),
                firstParts[tally.table()],
                tables.get(tally.table()).parts().size()));
  }
}
