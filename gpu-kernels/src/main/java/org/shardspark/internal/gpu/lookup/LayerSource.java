package org.shardspark.internal.gpu.lookup;

import java.util.List;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Length;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.cuda.StructPointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.Ext;
import org.shardspark.internal.gpu.device.Channel;
import org.shardspark.internal.gpu.device.Gpu;

/** A layer of {@code lookup_layers.cuh}. Each kind has its own kernels in {@code logup_gkr.cu}. */
@SuppressWarnings("SameNameButDifferent")
sealed interface LayerSource {
  @Mirrors("CORNERS")
  int CORNERS = 4;

  @Mirrors("logup_gkr::LAYER_THREADS")
  int THREADS = 128;

  Layout layout();

  /** Adds up pairs of fractions. */
  void build(Gpu gpu, Stored target);

  void sum(Gpu gpu, Rounds rounds);

  /** Binds the last two variables on the way to the sums over the next two. */
  void fold(Gpu gpu, Rounds rounds, Binding binding, Stored target);

  record Segment(int firstTile, int firstSquare, int firstLookup, int lookups, int squares) {}

  record Layout(
      StructPointer<Segment> segments, int segmentCount, int squares, int tiles, int tileSquares) {
    /** A warp for each tile. A circuit of no lookups has no segment to read, and gets no block. */
    Grid grid() {
      return Grid.of(Bits.shiftCeiling(tiles, Bits.logCeiling(THREADS / Grid.WARP)), THREADS);
    }
  }

  record Rounds(
      Ext mu,
      Pointer familyWeights,
      Pointer memberWeights,
      int logFamily,
      Pointer eq,
      Channel.Mailbox mailbox) {}

  record Binding(@Length(CORNERS - 1) List<Ext> laterWeights) {
    static Binding of(Ext x, Ext y) {
      Ext both = x.times(y);
      return new Binding(List.of(x.minus(both), y.minus(both), both));
    }
  }

  /** A layer in memory. */
  record Stored(Layout layout, Pointer values) implements LayerSource {
    private static final Kernel<Build> BUILD =
        new Kernel<>("logup_gkr", "gkr_build_stored", Build.class);
    private static final Kernel<Sum> SUM = new Kernel<>("logup_gkr", "gkr_sum_stored", Sum.class);
    private static final Kernel<Fold> FOLD =
        new Kernel<>("logup_gkr", "gkr_fold_stored", Fold.class);

    private record Build(Stored source, Stored target) {}

    private record Sum(Stored source, Rounds rounds) {}

    private record Fold(Stored source, Rounds rounds, Binding binding, Stored target) {}

    @Override
    public void build(Gpu gpu, Stored target) {
      gpu.launch(BUILD, target.layout().grid(), new Build(this, target));
    }

    @Override
    public void sum(Gpu gpu, Rounds rounds) {
      gpu.launch(SUM, layout.grid(), new Sum(this, rounds));
    }

    @Override
    public void fold(Gpu gpu, Rounds rounds, Binding binding, Stored target) {
      gpu.launch(FOLD, target.layout().grid(), new Fold(this, rounds, binding, target));
    }
  }

  /** The bottom layer, which is computed from the trace at each use. */
  record Bottom(
      Layout layout,
      StructPointer<LookupForms.Form> forms,
      StructPointer<LookupForms.Tier> tiers,
      int lastTier,
      int logRows)
      implements LayerSource {
    private static final Kernel<Build> BUILD =
        new Kernel<>("logup_gkr", "gkr_build_bottom", Build.class);
    private static final Kernel<Sum> SUM = new Kernel<>("logup_gkr", "gkr_sum_bottom", Sum.class);
    private static final Kernel<Fold> FOLD =
        new Kernel<>("logup_gkr", "gkr_fold_bottom", Fold.class);

    private record Build(Bottom source, Stored target) {}

    private record Sum(Bottom source, Rounds rounds) {}

    private record Fold(Bottom source, Rounds rounds, Binding binding, Stored target) {}

    @Override
    public void build(Gpu gpu, Stored target) {
      gpu.launch(BUILD, target.layout().grid(), new Build(this, target));
    }

    @Override
    public void sum(Gpu gpu, Rounds rounds) {
      gpu.launch(SUM, layout.grid(), new Sum(this, rounds));
    }

    @Override
    public void fold(Gpu gpu, Rounds rounds, Binding binding, Stored target) {
      gpu.launch(FOLD, target.layout().grid(), new Fold(this, rounds, binding, target));
    }
  }

  /** The layer above that, computed in the same way. */
  record Second(Layout layout, Bottom bottom) implements LayerSource {
    private static final Kernel<Build> BUILD =
        new Kernel<>("logup_gkr", "gkr_build_second", Build.class);
    private static final Kernel<Sum> SUM = new Kernel<>("logup_gkr", "gkr_sum_second", Sum.class);
    private static final Kernel<Fold> FOLD =
        new Kernel<>("logup_gkr", "gkr_fold_second", Fold.class);

    private record Build(Second source, Stored target) {}

    private record Sum(Second source, Rounds rounds) {}

    private record Fold(Second source, Rounds rounds, Binding binding, Stored target) {}

    @Override
    public void build(Gpu gpu, Stored target) {
      gpu.launch(BUILD, target.layout().grid(), new Build(this, target));
    }

    @Override
    public void sum(Gpu gpu, Rounds rounds) {
      gpu.launch(SUM, layout.grid(), new Sum(this, rounds));
    }

    @Override
    public void fold(Gpu gpu, Rounds rounds, Binding binding, Stored target) {
      gpu.launch(FOLD, target.layout().grid(), new Fold(this, rounds, binding, target));
    }
  }
}
