package org.shardspark.internal.gpu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.ConstraintWeights;
import org.shardspark.internal.backend.Resource;
import org.shardspark.internal.backend.Tables;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Struct;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;

/**
 * The tables that have rows, and where their columns are in each round: in the trace at first, and
 * then in two buffers that the folds fill in turn.
 */
final class ZerocheckTables implements Resource {
  /** A table with rows. {@code weights} is an offset in bytes. */
  record Entry(Tables.Table table, ChipPrograms.Program program, int weights) {
    int width() {
      return table.chip().width();
    }

    int height(int round) {
      return Bits.shiftCeiling(table.height(), round);
    }

    int pairs(int round) {
      return height(round + 1);
    }

    /** The length of a folded column. */
    int stride(int round) {
      return 2 * pairs(round);
    }
  }

  private final Gpu gpu;
  private final Tables tables;
  private final List<Entry> entries = new ArrayList<>();
  private final Buffer weights;
  private final List<Buffer> folds;

  ZerocheckTables(
      Gpu gpu, Tables tables, List<ConstraintWeights> tableWeights, ChipPrograms programs) {
    this.gpu = gpu;
    this.tables = tables;
    Struct allWeights = new Struct();
    for (int i = 0; i < tableWeights.size(); i++) {
      Tables.Table table = tables.tables().get(i);
      if (table.height() > 0) {
        entries.add(new Entry(table, programs.of(table.chip()), allWeights.bytes()));
        allWeights.exts(tableWeights.get(i).constraints()).exts(tableWeights.get(i).columns());
      }
    }
    this.weights = gpu.upload(allWeights);
    this.folds = List.of(gpu.allocateExts(foldedValues(1)), gpu.allocateExts(foldedValues(2)));
  }

  List<Entry> entries() {
    return entries;
  }

  int mostPairs() {
    return entries.stream().mapToInt(entry -> entry.pairs(0)).max().orElse(0);
  }

  /** A {@code ChipLayout} for each entry. */
  Struct layouts(int round) {
    Struct layouts = new Struct();
    long next = round == 0 ? 0 : fold(round).address();
    for (Entry entry : entries) {
      Chip chip = entry.table().chip();
      long columnBytes = (long) entry.stride(round) * Struct.EXT_BYTES;
      for (int column : new int[] {0, chip.mainWidth()}) {
        layouts.pointer(
            round == 0
                ? GpuMatrix.columnAddress(tables, entry.table(), column)
                : next + column * columnBytes);
      }
      layouts
          .pointer(weights.address() + entry.weights())
          .u32(chip.air().constraints().size())
          .u32(chip.mainWidth())
          .u32(entry.height(round))
          .u32(round == 0 ? entry.height(0) : entry.stride(round));
      next += entry.width() * columnBytes;
    }
    return layouts;
  }

  /** The columns of all tables, after as many folds as leave one row. */
  List<List<Ext>> values(int rounds) {
    List<Ext> pairs = gpu.readExts(fold(rounds), Math.toIntExact(foldedValues(rounds)));
    List<List<Ext>> values = new ArrayList<>();
    int next = 0;
    for (Tables.Table table : tables.tables()) {
      Ext[] columns = new Ext[table.chip().width()];
      for (int column = 0; column < columns.length; column++) {
        columns[column] = table.height() == 0 ? Ext.ZERO : pairs.get(2 * next++);
      }
      values.add(Arrays.asList(columns));
    }
    return values;
  }

  @Override
  public void close() {
    weights.close();
    folds.forEach(Buffer::close);
  }

  private Buffer fold(int round) {
    return folds.get((round - 1) % 2);
  }

  private long foldedValues(int round) {
    return entries.stream().mapToLong(entry -> (long) entry.width() * entry.stride(round)).sum();
  }
}
