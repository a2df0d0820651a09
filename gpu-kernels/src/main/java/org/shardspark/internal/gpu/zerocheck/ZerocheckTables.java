package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.air.Chip;
import org.shardspark.internal.backend.device.ColumnView;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.device.Tables;
import org.shardspark.internal.backend.zerocheck.ConstraintWeights;
import org.shardspark.internal.backend.zerocheck.FoldedTable;
import org.shardspark.internal.backend.zerocheck.ViewedTable;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.Words;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.blocks.BlockKernels;
import org.shardspark.internal.gpu.constraints.ChipLayout;
import org.shardspark.internal.gpu.constraints.ChipPrograms;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.device.GpuMatrix;

/**
 * The tables that have rows, and where their columns are in each round: in the trace at first, and
 * then in two buffers that the folds fill in turn. A lean proof has room only for the second fold
 * and the third, which is half as much, and takes the first through the latter in windows.
 */
public final class ZerocheckTables implements Resource {
  /** A window then starts on a pair of the second fold. */
  private static final int WINDOW_STEP = 8;

  /** A table with rows. {@code weights} is an offset in bytes. */
  public record Entry(Tables.Table table, ChipPrograms.Program program, int weights) {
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

    ChipLayout layout(
        IntToLongFunction addressOfColumn, Buffer allWeights, int height, int stride) {
      Chip chip = table.chip();
      return new ChipLayout(
          Pointer.at(addressOfColumn.applyAsLong(0)),
          Pointer.at(addressOfColumn.applyAsLong(chip.mainWidth())),
          allWeights.plus(weights),
          chip.air().constraints().size(),
          chip.mainWidth(),
          height,
          stride);
    }
  }

  private final Gpu gpu;
  private final List<Tables.Table> tables;
  private final @Nullable Tables trace;
  private final List<Entry> entries = new ArrayList<>();
  private final Buffer weights;
  private final List<Buffer> folds;

  private ZerocheckTables(
      Gpu gpu,
      List<Tables.Table> tables,
      @Nullable Tables trace,
      List<ConstraintWeights> tableWeights,
      ChipPrograms programs,
      boolean lean) {
    this.gpu = gpu;
    this.trace = trace;
    this.tables = tables;
    Words allWeights = new Words();
    for (int i = 0; i < tableWeights.size(); i++) {
      Tables.Table table = tables.get(i);
      if (table.height() > 0) {
        entries.add(new Entry(table, programs.of(table.chip()), allWeights.bytes()));
        allWeights.exts(tableWeights.get(i).constraints()).exts(tableWeights.get(i).columns());
      }
    }
    this.weights = gpu.upload(allWeights);
    long odd =
        lean
            ? Math.max(foldedValues(entries, 3), firstFoldValues(new Span(0, WINDOW_STEP)))
            : foldedValues(entries, 1);
    this.folds = Arrays.asList(gpu.allocateExts(odd), gpu.allocateExts(foldedValues(entries, 2)));
  }

  public static ZerocheckTables ofTrace(
      Gpu gpu, Tables trace, List<ConstraintWeights> weights, ChipPrograms programs, boolean lean) {
    return new ZerocheckTables(gpu, trace.tables(), trace, weights, programs, lean);
  }

  /** They are laid out as round 1 of tables twice as tall, which have no round 0. */
  public static ZerocheckTables ofFolded(
      Gpu gpu, List<FoldedTable> folded, List<ConstraintWeights> weights, ChipPrograms programs) {
    List<Tables.Table> unfolded = new ArrayList<>();
    Words cells = new Words();
    for (FoldedTable table : folded) {
      unfolded.add(new Tables.Table(table.chip(), 2 * table.height(), 0, 0));
      for (int column = 0; column < table.chip().width(); column++) {
        int start = column * table.height();
        cells.exts(
            table.cells().subList(start, start + table.height()),
            (int) Bits.roundUp(table.height(), 2));
      }
    }
    ZerocheckTables tables =
        new ZerocheckTables(gpu, unfolded, null, weights, programs, /* lean= */ false);
    gpu.queue().write(tables.fold(1).address(), cells);
    return tables;
  }

  /** As {@link #ofFolded}, with a row for each block of these tables. */
  public static ZerocheckTables ofBlocks(
      Gpu gpu,
      List<ViewedTable> viewed,
      Ext[] laneWeights,
      List<ConstraintWeights> weights,
      ChipPrograms programs) {
    int logLanes = Bits.logCeiling(laneWeights.length);
    List<Tables.Table> unfolded =
        viewed.stream()
            .map(table -> new Tables.Table(table.chip(), 2 << (table.logHeight() - logLanes), 0, 0))
            .toList();
    ZerocheckTables tables =
        new ZerocheckTables(gpu, unfolded, null, weights, programs, /* lean= */ false);
    List<ColumnView> columns = viewed.stream().flatMap(table -> table.columns().stream()).toList();
    new BlockKernels(gpu, logLanes).bind(columns, laneWeights, tables.fold(1));
    return tables;
  }

  int firstRound() {
    return trace == null ? 1 : 0;
  }

  List<Entry> entries() {
    return entries;
  }

  int mostPairs() {
    return entries.stream().mapToInt(entry -> entry.pairs(firstRound())).max().orElse(0);
  }

  boolean holdsFirstFold() {
    return fits(Items.ALL_ROWS);
  }

  /** For a caller that wants to see it, and so has small tables. */
  void makeRoomForFirstFold() {
    folds.get(0).close();
    folds.set(0, gpu.allocateExts(foldedValues(entries, 1)));
  }

  /** The fewest spans of rows of which the first fold's buffer holds each. */
  List<Span> windows() {
    List<Span> windows = new ArrayList<>();
    int rows = 2 * mostPairs();
    for (int start = 0, length; start < rows; start += length) {
      length = WINDOW_STEP;
      for (int more = Integer.highestOneBit(rows); more >= WINDOW_STEP; more /= 2) {
        length += fits(new Span(start, length + more)) ? more : 0;
      }
      windows.add(new Span(start, length));
    }
    return windows;
  }

  /** One for each entry, of some of its rows. The first fold has only those, and the others all. */
  List<ChipLayout> layouts(int round, Span rows) {
    Items items = new Items(rows, round);
    List<ChipLayout> layouts = new ArrayList<>();
    long next = round == 0 ? 0 : fold(round).address();
    for (Entry entry : entries) {
      if (round == 0) {
        Tables source = Objects.requireNonNull(trace);
        long skipped = (long) items.first() * Integer.BYTES;
        layouts.add(
            entry.layout(
                column -> GpuMatrix.columnAddress(source, entry.table(), column) + skipped,
                weights,
                items.of(entry),
                entry.height(0)));
      } else {
        int stride = round == 1 ? 2 * new Items(rows, 2).of(entry) : entry.stride(round);
        long start = next + (round == 1 ? 0 : (long) items.first() * Words.EXT_BYTES);
        long columnBytes = (long) stride * Words.EXT_BYTES;
        layouts.add(
            entry.layout(column -> start + column * columnBytes, weights, items.of(entry), stride));
        next += entry.width() * columnBytes;
      }
    }
    return layouts;
  }

  /** All tables, those with no rows too, as they are in a round after the first. */
  List<FoldedTable> read(int round) {
    List<Ext> stored =
        gpu.readExts(fold(round).address(), Math.toIntExact(foldedValues(entries, round)));
    List<FoldedTable> folded = new ArrayList<>();
    int next = 0;
    for (Tables.Table table : tables) {
      int height = Bits.shiftCeiling(table.height(), round);
      List<Ext> cells = new ArrayList<>();
      for (int column = 0; column < table.chip().width(); column++) {
        cells.addAll(stored.subList(next, next + height));
        next += (int) Bits.roundUp(height, 2);
      }
      folded.add(new FoldedTable(table.chip(), height, cells));
    }
    return folded;
  }

  /** Reads some tables that have one row in this round, and makes their weights zero. */
  List<List<Ext>> retire(int round, int first, int end) {
    List<Entry> retired = entries.subList(first, end);
    long address =
        fold(round).address() + foldedValues(entries.subList(0, first), round) * Words.EXT_BYTES;
    List<Ext> stored = gpu.readExts(address, Math.toIntExact(foldedValues(retired, round)));
    List<List<Ext>> rows = new ArrayList<>();
    int next = 0;
    for (Entry entry : retired) {
      int start = next;
      rows.add(IntStream.range(0, entry.width()).mapToObj(c -> stored.get(start + 2 * c)).toList());
      next += 2 * entry.width();
    }
    int from = retired.get(0).weights();
    long to = end < entries.size() ? entries.get(end).weights() : weights.bytes();
    gpu.queue().fill(weights.address() + from, (to - from) / Integer.BYTES, 0);
    return rows;
  }

  @Override
  public void close() {
    weights.close();
    folds.forEach(Buffer::close);
  }

  private Buffer fold(int round) {
    return folds.get((round - 1) % 2);
  }

  private boolean fits(Span rows) {
    return firstFoldValues(rows) * Words.EXT_BYTES <= fold(1).bytes();
  }

  private long firstFoldValues(Span rows) {
    Items pairs = new Items(rows, 2);
    return entries.stream().mapToLong(entry -> 2L * entry.width() * pairs.of(entry)).sum();
  }

  private static long foldedValues(List<Entry> entries, int round) {
    return entries.stream().mapToLong(entry -> (long) entry.width() * entry.stride(round)).sum();
  }
}
