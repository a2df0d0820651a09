package org.shardspark.internal.grumpkin.gpu;

import java.util.List;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;

/** Launches {@code msm_sort.cu}. */
final class MsmSort {
  /** A launch of {@code msm_starts} takes the counts in tiles of this many. */
  @Mirrors("msm_sort::COUNTS_PER_THREAD * THREADS")
  private static final int COUNTS_PER_TILE = 16 * Call.THREADS;

  @Mirrors("msm_sort::SORTING_THREADS")
  private static final int SORTING_THREADS = 512;

  @Mirrors("msm_sort::DIGITS_PER_THREAD")
  private static final int DIGITS_PER_THREAD = 13;

  @Mirrors("sizeof(msm_sort::Grouped)")
  private static final int GROUPED_BYTES = 2 * Integer.BYTES;

  /**
   * A piece's entries in the order of their buckets.
   *
   * @param ends of each bucket, as they will be after the plan's rounds
   * @param mostLength a bound on the last of them
   */
  record Sorted(Pointer entries, Pointer ends, int buckets, long mostLength) {
    Pointer length() {
      return last(ends, buckets);
    }
  }

  private final Call call;
  private final MsmPlan plan;
  private final int logGroup;
  private final Pointer entries;
  private final Pointer grouped;
  private final Pointer groupEnds;
  private final Pointer ends;
  private final Pointer tileSums;

  MsmSort(Call call, MsmPlan plan) {
    this.call = call;
    this.plan = plan;
    this.logGroup = logGroup(plan);
    this.entries = call.scratch(Integer.BYTES * plan.entries());
    this.grouped = call.scratch(GROUPED_BYTES * plan.digits());
    this.groupEnds = call.scratch(Integer.BYTES * inTiles(plan.buckets() >> logGroup));
    this.ends = call.scratch(Integer.BYTES * inTiles(plan.buckets()));
    this.tileSums = call.scratch(Integer.BYTES * inTiles(plan.buckets()) / COUNTS_PER_TILE);
  }

  static long scratchBytes(MsmPlan plan) {
    long counts = inTiles(plan.buckets());
    long counters = inTiles(plan.buckets() >> logGroup(plan)) + counts + counts / COUNTS_PER_TILE;
    return Integer.BYTES * (plan.entries() + counters) + GROUPED_BYTES * plan.digits();
  }

  Sorted run(int msms, int terms, Pointer scalars) {
    MsmKernels.Piece piece =
        new MsmKernels.Piece(
            terms,
            msms,
            plan.window(),
            plan.windows(),
            plan.sets(),
            plan.sharesBases() ? 0 : terms,
            (int) plan.blockBases());
    // The first pass is done with the digits before the second writes the entries.
    Pointer digits = entries;
    call.launch(
        MsmKernels.DIGITS,
        (long) msms * terms,
        new MsmKernels.Digits(
            piece,
            scalars,
            plan.shape().scalars() == Form.MONTGOMERY,
            plan.shape().scalarBits() == Curve.BITS,
            digits));
    int buckets = (msms * piece.sets()) << (piece.window() - 1);
    int groups = buckets >> logGroup;
    int rounds = plan.rounds();
    MsmKernels.Pass first =
        new MsmKernels.Pass(piece, digits, grouped, Pointer.NULL, groupEnds, logGroup);
    MsmKernels.Pass second =
        new MsmKernels.Pass(piece, Pointer.NULL, grouped, last(groupEnds, groups), ends, logGroup);
    sort(first, groups, 0);
    sort(second, buckets, rounds);
    if (rounds > 0) {
      call.launch(MsmKernels.PAD, buckets, new MsmKernels.Pad(ends, buckets, rounds, entries));
    }
    long padding = ((long) buckets << rounds) - buckets;
    return new Sorted(entries, ends, buckets, (digits(piece) + padding) >> rounds);
  }

  private void sort(MsmKernels.Pass pass, int bins, int logMultiple) {
    Grid batches =
        Grid.covering(digits(pass.piece()), SORTING_THREADS * DIGITS_PER_THREAD)
            .withThreads(SORTING_THREADS);
    Grid tiles = Grid.of((int) (inTiles(bins) / COUNTS_PER_TILE), Call.THREADS);
    call.queue().fill(pass.counters().address(), inTiles(bins), 0);
    call.queue().launch(MsmKernels.COUNT, batches, new MsmKernels.Count(pass));
    for (Kernel<MsmKernels.Tiles> step : List.of(MsmKernels.TILE_SUMS, MsmKernels.STARTS)) {
      call.queue()
          .launch(step, tiles, new MsmKernels.Tiles(pass.counters(), logMultiple, tileSums));
    }
    call.queue().launch(MsmKernels.SCATTER, batches, new MsmKernels.Scatter(pass, entries));
  }

  /** Each pass takes about half the bits of a set's buckets. */
  private static int logGroup(MsmPlan plan) {
    return Math.min(plan.window() - 1, (plan.window() + 1) / 2);
  }

  private static long digits(MsmKernels.Piece piece) {
    return (long) piece.msms() * piece.terms() * piece.windows();
  }

  private static long inTiles(long counts) {
    return Bits.roundUp(counts, COUNTS_PER_TILE);
  }

  private static Pointer last(Pointer ends, int count) {
    return ends.plus(Integer.BYTES * (count - 1L));
  }
}
