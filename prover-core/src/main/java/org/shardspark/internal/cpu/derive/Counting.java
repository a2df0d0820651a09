package org.shardspark.internal.cpu.derive;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.shardspark.internal.backend.derive.CounterTable;
import org.shardspark.internal.backend.derive.Derivations;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.derive.Tally;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.CpuMatrix;
import org.shardspark.internal.cpu.device.Workers;
import org.shardspark.internal.field.Field;

/** One thread's own counters, to which it adds its strips' tallies. */
final class Counting {
  private final Field field;
  private final FormReader reader;
  private final Span[][] parts;
  private final int[][] counters;
  private final double[] multiplicity = new double[Strip.MAX_ROWS];
  private final double[] guard = new double[Strip.MAX_ROWS];
  private final double[] part = new double[Strip.MAX_ROWS];
  private final double[] offset = new double[Strip.MAX_ROWS];

  private Counting(Cells cells, List<CounterTable> tables) {
    this.field = cells.field;
    this.reader = new FormReader(cells);
    this.parts = tables.stream().map(t -> t.parts().toArray(Span[]::new)).toArray(Span[][]::new);
    this.counters = tables.stream().map(t -> new int[t.cells().length()]).toArray(int[][]::new);
  }

  static void count(
      Workers workers, CpuMatrix stacked, List<CounterTable> tables, List<Sender<Tally>> senders) {
    Cells cells = stacked.cells();
    List<Strip<Tally>> strips = Strip.of(senders);
    Queue<Counting> threads = new ConcurrentLinkedQueue<>();
    workers.forEach(
        strips.size(),
        maxCopies(stacked, tables),
        () -> {
          Counting own = new Counting(cells, tables);
          threads.add(own);
          return strip -> own.add(strips.get(strip));
        });
    int[][][] copies = threads.stream().map(thread -> thread.counters).toArray(int[][][]::new);
    for (int table = 0; table < tables.size(); table++) {
      Span span = tables.get(table).cells();
      for (int i = 0; i < span.length(); i++) {
        int total = 0;
        for (int[][] own : copies) {
          total = cells.field.add(total, own[table][i]);
        }
        cells.set(span.start() + i, total);
      }
    }
  }

  private static int maxCopies(CpuMatrix stacked, List<CounterTable> tables) {
    long counters = Math.max(1, tables.stream().mapToLong(table -> table.cells().length()).sum());
    long cells = (long) stacked.width() << stacked.logHeight();
    return Math.toIntExact(Derivations.cellsForCounting(counters, cells) / counters);
  }

  private void add(Strip<Tally> strip) {
    for (Tally tally : strip.sender().lookups()) {
      reader.read(strip, tally.multiplicity(), multiplicity);
      reader.read(strip, tally.guard(), guard);
      reader.read(strip, tally.part(), part);
      reader.read(strip, tally.offset(), offset);
      add(parts[tally.table()], counters[tally.table()], strip.rows());
    }
  }

  private void add(Span[] spans, int[] table, int rows) {
    for (int row = 0; row < rows; row++) {
      int which = reader.canonical(part[row]);
      int within = reader.canonical(offset[row]);
      if (guard[row] == 0 && which < spans.length && within < spans[which].length()) {
        int counter = spans[which].start() + within;
        table[counter] = field.add(table[counter], reader.canonical(multiplicity[row]));
      }
    }
  }
}
