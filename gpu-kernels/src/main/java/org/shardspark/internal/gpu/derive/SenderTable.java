package org.shardspark.internal.gpu.derive;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.shardspark.internal.air.Quadratic;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/** Senders and their lookups on the card, for one launch of so many blocks. See senders.cuh. */
record SenderTable<T extends Record>(
    StructArray<Entry> senders, StructArray<T> lookups, StructArray<RowTerm> terms, int blocks)
    implements Resource {
  record RowTerm(int column, int factor, int weight) {}

  record RowForm(int constant, int firstTerm, int endTerm) {}

  record Entry(
      Pointer cells, int height, int firstLookup, int lookups, int firstBlock, int endBlock) {}

  /** {@code describe} makes a lookup's struct, with a function that places its forms. */
  static <L, T extends Record> SenderTable<T> upload(
      Gpu gpu,
      GpuMatrix stacked,
      List<Sender<L>> senders,
      ToLongFunction<Sender<L>> blocksOf,
      Class<T> type,
      BiFunction<L, Function<Quadratic, RowForm>, T> describe) {
    List<RowTerm> terms = new ArrayList<>();
    IdentityHashMap<Quadratic, RowForm> placed = new IdentityHashMap<>();
    Function<Quadratic, RowForm> place =
        form -> placed.computeIfAbsent(form, f -> append(f, terms));
    List<T> lookups = new ArrayList<>();
    List<Entry> entries = new ArrayList<>();
    int blocks = 0;
    for (Sender<L> sender : senders) {
      int end = Math.toIntExact(blocks + blocksOf.applyAsLong(sender));
      Pointer cells = stacked.pointer(sender.start());
      entries.add(
          new Entry(cells, sender.height(), lookups.size(), sender.lookups().size(), blocks, end));
      sender.lookups().forEach(lookup -> lookups.add(describe.apply(lookup, place)));
      blocks = end;
    }
    return new SenderTable<>(
        gpu.upload(Entry.class, entries),
        gpu.upload(type, lookups),
        gpu.upload(RowTerm.class, terms),
        blocks);
  }

  private static RowForm append(Quadratic form, List<RowTerm> terms) {
    int first = terms.size();
    form.terms()
        .forEach(term -> terms.add(new RowTerm(term.column(), term.factor(), term.weight())));
    return new RowForm(form.constant(), first, terms.size());
  }

  @Override
  public void close() {
    terms.close();
    lookups.close();
    senders.close();
  }
}
