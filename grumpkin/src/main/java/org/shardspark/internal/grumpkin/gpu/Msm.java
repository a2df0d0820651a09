package org.shardspark.internal.grumpkin.gpu;

import java.util.List;
import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Curve;
import org.shardspark.internal.grumpkin.Element;
import org.shardspark.internal.grumpkin.Memory;

/**
 * Launches {@code msm_sort.cu} and {@code msm_sum.cu} for each piece. Nothing waits for the host.
 */
final class Msm {
  /** Four waves of the four blocks that a multiprocessor holds. More would only spill more. */
  private static final int RUNS_PER_MULTIPROCESSOR = 16 * Call.THREADS;

  private static final int SHORTEST_RUN = 8;
  private static final int SPILL_FAN_IN = 8;

  /** Where a piece's bases are, and how many lie between the starts of two blocks. */
  private record Bases(Pointer first, long blockStride) {}

  private final Call call;
  private final MsmPlan plan;
  private final int window;
  private final int windows;
  private final int sets;
  private final long mostRuns;
  private final Pointer digits;
  private final Pointer entries;
  private final Pointer counts;
  private final Pointer tileSums;
  private final Pointer buckets;
  private final Pointer spills;
  private final Pointer spilledBuckets;
  private final Pointer converted;
  private final Pointer totals;

  Msm(Call call, MsmPlan plan, int multiprocessors) {
    this.call = call;
    this.plan = plan;
    this.window = plan.window();
    this.windows = plan.windows();
    this.sets = plan.sets();
    this.mostRuns = Math.min(plan.runs(), (long) RUNS_PER_MULTIPROCESSOR * multiprocessors);
    this.digits = call.scratch(Integer.BYTES * plan.digits());
    this.entries = call.scratch(Integer.BYTES * plan.digits());
    this.counts = call.scratch(Integer.BYTES * plan.counts());
    this.tileSums = call.scratch(Integer.BYTES * plan.counts() / MsmPlan.COUNTS_PER_TILE);
    this.buckets = call.scratch(MsmPlan.SUM_BYTES * plan.buckets());
    this.spills = call.scratch(MsmPlan.SUM_BYTES * plan.runs());
    this.spilledBuckets = call.scratch(Integer.BYTES * plan.runs());
    this.converted = call.scratch(Element.AFFINE.bytes() * plan.convertedBases() * plan.blocks());
    this.totals = call.scratch((long) MsmPlan.SUM_BYTES * plan.msms());
  }

  void run(Pointer scalars, Pointer bases, Pointer results) {
    clearSums(totals, plan.msms());
    for (int msm = 0; msm < plan.msms(); msm += plan.pieceMsms()) {
      int msms = Math.min(plan.pieceMsms(), plan.msms() - msm);
      for (long term = 0; term < plan.terms(); term += plan.pieceTerms()) {
        int terms = (int) Math.min(plan.pieceTerms(), plan.terms() - term);
        long first = msm * plan.terms() + term;
        Bases piece =
            inMontgomeryForm(
                bases.plus((plan.sharesBases() ? term : first) * Element.AFFINE.bytes()),
                plan.sharesBases() ? terms : (long) msms * terms);
        sort(msms, terms, scalars.plus(first * Element.SCALAR.bytes()), piece);
        accumulate(msms, terms, piece);
        weigh(msms, totals.plus((long) msm * MsmPlan.SUM_BYTES));
      }
    }
    call.launch(
        MsmKernels.RESULTS, plan.msms(), new MsmKernels.Results(totals, plan.msms(), results));
  }

  private Bases inMontgomeryForm(Pointer first, long count) {
    if (plan.shape().bases() == Form.MONTGOMERY) {
      return new Bases(first, plan.blockBases());
    }
    int bytes = Element.AFFINE.bytes();
    for (int block = 0; block < plan.blocks(); block++) {
      Memory.Device from =
          new Memory.Device(first.address() + block * plan.blockBases() * bytes, count * bytes);
      GpuEngine.convert(
          call, Element.AFFINE, Form.MONTGOMERY, from, converted.plus(block * from.bytes()));
    }
    return new Bases(converted, count);
  }

  private void sort(int msms, int terms, Pointer scalars, Bases bases) {
    MsmKernels.Piece piece =
        new MsmKernels.Piece(
            terms,
            msms,
            window,
            windows,
            sets,
            plan.sharesBases() ? 0 : terms,
            (int) bases.blockStride());
    call.queue().fill(counts.address(), plan.counts(), 0);
    call.launch(
        MsmKernels.DIGITS,
        (long) msms * terms,
        new MsmKernels.Digits(
            piece,
            scalars,
            plan.shape().scalars() == Form.MONTGOMERY,
            plan.shape().scalarBits() == Curve.BITS,
            digits,
            counts));
    Grid tiles = Grid.of((int) (plan.counts() / MsmPlan.COUNTS_PER_TILE), Call.THREADS);
    for (Kernel<MsmKernels.Tiles> step : List.of(MsmKernels.TILE_SUMS, MsmKernels.STARTS)) {
      call.queue().launch(step, tiles, new MsmKernels.Tiles(counts, tileSums));
    }
    call.launch(
        MsmKernels.SCATTER,
        (long) msms * terms * windows,
        new MsmKernels.Scatter(piece, digits, counts, entries));
  }

  private void accumulate(int msms, int terms, Bases bases) {
    long most = (long) msms * terms * windows;
    int length = (int) Math.max(SHORTEST_RUN, (most + mostRuns - 1) / mostRuns);
    long count = (most + length - 1) / length;
    int bucketCount = (msms * sets) << (window - 1);
    MsmKernels.Runs runs =
        new MsmKernels.Runs(counts, buckets, spills, spilledBuckets, bucketCount, length);
    clearSums(buckets, bucketCount);
    call.launch(
        MsmKernels.ACCUMULATE, count, new MsmKernels.Accumulate(runs, entries, bases.first()));
    for (int stride = 1; stride < count; stride *= SPILL_FAN_IN) {
      call.launch(
          MsmKernels.MERGE_SPILLS, count, new MsmKernels.MergeSpills(runs, stride, SPILL_FAN_IN));
    }
    call.launch(MsmKernels.MERGE_SPILLS, count, new MsmKernels.MergeSpills(runs, 0, SPILL_FAN_IN));
  }

  private void weigh(int msms, Pointer firstTotal) {
    int logBuckets = window - 1;
    for (int logHalf = logBuckets - 1; logHalf >= 0; logHalf--) {
      call.launch(
          MsmKernels.FOLD_BUCKETS,
          ((long) msms * sets * (logBuckets - logHalf)) << logHalf,
          new MsmKernels.FoldBuckets(buckets, logBuckets, logHalf, msms * sets));
    }
    call.queue()
        .launch(
            MsmKernels.WEIGH_SETS,
            Grid.of(msms, (int) Bits.roundUp(sets, Grid.WARP)),
            new MsmKernels.WeighSets(buckets, window, sets, firstTotal));
  }

  private void clearSums(Pointer sums, long count) {
    call.queue().fill(sums.address(), count * MsmPlan.SUM_BYTES / Integer.BYTES, 0);
  }
}
