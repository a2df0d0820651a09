package org.shardspark.internal.gpu.zerocheck;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.backend.device.Span;
import org.shardspark.internal.backend.zerocheck.FoldedTable;
import org.shardspark.internal.backend.zerocheck.RetiringSums;
import org.shardspark.internal.cuda.Buffer;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructArray;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.constraints.ChipLayout;
import org.shardspark.internal.gpu.constraints.ChunkCompiler;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;
import org.shardspark.internal.gpu.multilinear.EqTables;
import org.shardspark.internal.multilinear.Point;

/**
 * The zerocheck's rounds. A challenge is bound by the launch that sweeps the next round. Where the
 * first fold is not stored whole, it is made a window of rows at a time: once for its own round,
 * and again for the second fold.
 */
final class GpuConstraintSums implements RetiringSums {
  @Mirrors("ChunkRound::SWEEP_SLOTS")
  private static final int SWEEP_SLOTS = 2;

  private final Gpu gpu;
  private final ZerocheckTables tables;
  private final int degree;
  private final ChunkSums chunks;
  private final Buffer publicValues;
  private final EqTables eq;
  private final int lastRound;
  private final List<Ext> unbound = new ArrayList<>();

  /** The last round whose columns are all on the card. */
  private Pass stored;

  /** The round after that, if it has been prepared. */
  private @Nullable Pass next;

  /** The tables of one round's launches, over some rows. */
  private final class Pass implements Resource {
    private final StructArray<ChipLayout> layouts;
    private final ZerocheckRound round;
    private final ColumnSweep columns;
    private @Nullable Launches constraints;

    Pass(int index, Span rows) {
      // The fold after the last round has no sums, and so any weights.
      Pointer weights = eq.table(Math.min(index, lastRound) - tables.firstRound());
      this.layouts = gpu.upload(ChipLayout.class, tables.layouts(index, rows));
      this.round = ZerocheckRound.ofPairs(index, rows, layouts, publicValues, weights);
      this.columns = new ColumnSweep(gpu, tables.entries(), round);
    }

    Launches constraints() {
      if (constraints == null) {
        constraints = chunks.plan(round);
      }
      return constraints;
    }

    @Override
    public void close() {
      layouts.close();
      columns.close();
      if (constraints != null) {
        constraints.close();
      }
    }
  }

  GpuConstraintSums(
      Gpu gpu,
      ChunkCompiler compiler,
      ZerocheckTables tables,
      List<Integer> publics,
      Point point,
      int degree) {
    this.gpu = gpu;
    this.tables = tables;
    this.degree = degree;
    this.lastRound = tables.firstRound() + point.dimension() - 1;
    this.eq = EqTables.ofRounds(gpu, point, tables.mostPairs());
    this.chunks = new ChunkSums(gpu, compiler, tables.entries(), degree);
    this.publicValues = gpu.uploadCells(publics);
    this.stored = new Pass(tables.firstRound(), Items.ALL_ROWS);
  }

  @Override
  public Ext[] sums() {
    Channel.Sums sums = gpu.channel().sums();
    if (unbound.isEmpty()) {
      stored.columns.sweep(sums);
      stored.constraints().run();
    } else if (isWindowed() && unbound.size() == 1) {
      forEachWindow(sums, (rows, first) -> first.constraints().run());
    } else {
      fold(sums);
      stored.constraints().run();
    }
    gpu.channel().publish(SWEEP_SLOTS + degree);
    prepareNext();

    Ext[] slots = gpu.channel().collect(SWEEP_SLOTS + degree);
    Ext[] totals = new Ext[degree];
    Arrays.setAll(
        totals,
        i ->
            slots[SWEEP_SLOTS + i].plus(
                gpu.field().ext(i == 0 ? 0 : i + 1).interpolate(slots[0], slots[1])));
    return totals;
  }

  @Override
  public void bind(Ext challenge) {
    unbound.add(challenge);
  }

  @Override
  public List<FoldedTable> remaining() {
    catchUp();
    return tables.read(stored.round.index());
  }

  @Override
  public List<List<Ext>> retire(int first, int end) {
    catchUp();
    return tables.retire(stored.round.index(), first, end);
  }

  @Override
  public void close() {
    if (next != null) {
      next.close();
    }
    List.of(stored, publicValues, chunks, eq, tables).forEach(Resource::close);
  }

  /** No table depends on a challenge, so the host makes them while the card sums. */
  private void prepareNext() {
    if (!isWindowed() && stored.round.index() < lastRound) {
      next = new Pass(stored.round.index() + 1, Items.ALL_ROWS);
      Launches unused = next.constraints();
    }
  }

  private void catchUp() {
    if (isWindowed() && unbound.size() == 1) {
      tables.makeRoomForFirstFold();
    }
    if (!unbound.isEmpty()) {
      fold(gpu.channel().noSums());
    }
  }

  private void fold(Channel.Sums sums) {
    Pass folded =
        next != null ? next : new Pass(stored.round.index() + unbound.size(), Items.ALL_ROWS);
    if (isWindowed()) {
      forEachWindow(
          gpu.channel().noSums(),
          (rows, first) -> {
            try (Pass second = new Pass(2, rows)) {
              second.columns.fold(first.layouts, unbound.get(1), sums);
            }
          });
    } else {
      folded.columns.fold(stored.layouts, unbound.get(0), sums);
    }
    stored.close();
    stored = folded;
    next = null;
    unbound.clear();
  }

  /** Makes each window of the first fold, for one use. */
  private void forEachWindow(Channel.Sums sums, BiConsumer<Span, Pass> use) {
    for (Span rows : tables.windows()) {
      try (StructArray<ChipLayout> trace = gpu.upload(ChipLayout.class, tables.layouts(0, rows));
          Pass first = new Pass(1, rows)) {
        first.columns.fold(trace, unbound.get(0), sums);
        use.accept(rows, first);
      }
    }
  }

  private boolean isWindowed() {
    return stored.round.index() == 0 && !tables.holdsFirstFold();
  }
}
