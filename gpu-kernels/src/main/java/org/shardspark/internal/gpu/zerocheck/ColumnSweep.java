package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.constraints.ChipLayout;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;

/** Launches {@code zerocheck_columns.cu}, which adds the sweep at X = 0 and 1 to slots 0 and 1. */
final class ColumnSweep implements Resource {
  private static final Kernel<SweepColumns> SWEEP_BASE =
      new Kernel<>("zerocheck_columns", "sweep_columns_base", SweepColumns.class);
  private static final Kernel<SweepColumns> SWEEP_EXT =
      new Kernel<>("zerocheck_columns", "sweep_columns_ext", SweepColumns.class);
  private static final Kernel<FoldColumns> FOLD_BASE =
      new Kernel<>("zerocheck_columns", "fold_columns_base", FoldColumns.class);
  private static final Kernel<FoldColumns> FOLD_EXT =
      new Kernel<>("zerocheck_columns", "fold_columns_ext", FoldColumns.class);

  /** A thread walks along its strip, so a short table gets narrow ones, which end sooner. */
  private static final int TALL_STRIP_COLUMNS = 64;

  private static final int SHORT_STRIP_COLUMNS = 8;
  private static final int TALL_PAIRS = 1 << 13;

  private record Strip(int chip, int firstPair, int firstColumn, int endColumn, boolean sweeps) {}

  private record Sweep(
      StructPointer<Strip> strips,
      StructPointer<ChipLayout> chips,
      Pointer eq,
      Channel.Sums sums) {}

  private record SweepColumns(Sweep sweep) {}

  private record FoldColumns(Sweep sweep, StructPointer<ChipLayout> unfolded, Ext challenge) {}

  private final Gpu gpu;
  private final ZerocheckRound round;
  private final StructArray<Strip> strips;

  ColumnSweep(Gpu gpu, List<ZerocheckTables.Entry> tables, ZerocheckRound round) {
    this.gpu = gpu;
    this.round = round;
    this.strips = gpu.upload(Strip.class, strips(tables, round));
  }

  /** For columns that are there already. */
  void sweep(Channel.Sums sums) {
    launch(round.index() == 0 ? SWEEP_BASE : SWEEP_EXT, sums, SweepColumns::new);
  }

  /** Fills this round's columns from the last round's, and sweeps them. */
  void fold(StructPointer<ChipLayout> unfolded, Ext challenge, Channel.Sums sums) {
    launch(
        round.index() == 1 ? FOLD_BASE : FOLD_EXT,
        sums,
        sweep -> new FoldColumns(sweep, unfolded, challenge));
  }

  @Override
  public void close() {
    strips.close();
  }

  private <A extends Record> void launch(
      Kernel<A> kernel, Channel.Sums sums, Function<Sweep, A> parameters) {
    Sweep sweep = new Sweep(strips, round.layouts(), round.eq(), sums);
    gpu.launch(kernel, Grid.of(strips.size(), Gpu.THREADS), parameters.apply(sweep));
  }

  private static List<Strip> strips(List<ZerocheckTables.Entry> tables, ZerocheckRound round) {
    List<Strip> strips = new ArrayList<>();
    for (int chip = 0; chip < tables.size(); chip++) {
      ZerocheckTables.Entry table = tables.get(chip);
      boolean sweeps = !table.program().sweepsInline();
      int pairs = sweeps || round.index() > 0 ? round.items().of(table) : 0;
      int columns = pairs >= TALL_PAIRS ? TALL_STRIP_COLUMNS : SHORT_STRIP_COLUMNS;
      for (int pair = 0; pair < pairs; pair += Gpu.THREADS) {
        for (int column = 0; column < table.width(); column += columns) {
          strips.add(
              new Strip(chip, pair, column, Math.min(column + columns, table.width()), sweeps));
        }
      }
    }
    return strips;
  }
}
