package org.shardspark.internal.grumpkin.gpu;

import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.field.wide.Form;
import org.shardspark.internal.grumpkin.Element;

/** Sorts each piece, adds up its buckets and weighs them. Nothing waits for the host. */
final class Msm {
  /** Four waves of the four blocks that a multiprocessor holds. More would only spill more. */
  private static final int RUNS_PER_MULTIPROCESSOR = 16 * Call.THREADS;

  private static final int SHORTEST_RUN = 8;
  private static final int SPILL_FAN_IN = 8;

  private final Call call;
  private final MsmPlan plan;
  private final int window;
  private final int sets;
  private final long mostRuns;
  private final boolean canonical;
  private final MsmSort sort;
  private final MsmPairs pairs;
  private final Pointer buckets;
  private final Pointer spills;
  private final Pointer spilledBuckets;
  private final Pointer totals;

  Msm(Call call, MsmPlan plan, int multiprocessors) {
    this.call = call;
    this.plan = plan;
    this.window = plan.window();
    this.sets = plan.sets();
    this.mostRuns = Math.min(plan.runs(), (long) RUNS_PER_MULTIPROCESSOR * multiprocessors);
    this.canonical = plan.shape().bases() == Form.CANONICAL;
    this.sort = new MsmSort(call, plan);
    this.pairs = new MsmPairs(call, plan, multiprocessors);
    this.buckets = call.scratch(MsmPlan.SUM_BYTES * plan.buckets());
    this.spills = call.scratch(MsmPlan.SUM_BYTES * plan.runs());
    this.spilledBuckets = call.scratch(Integer.BYTES * plan.runs());
    this.totals = call.scratch((long) MsmPlan.SUM_BYTES * plan.msms());
  }

  void run(Pointer scalars, Pointer bases, Pointer results) {
    clearSums(totals, plan.msms());
    for (int msm = 0; msm < plan.msms(); msm += plan.pieceMsms()) {
      int msms = Math.min(plan.pieceMsms(), plan.msms() - msm);
      for (long term = 0; term < plan.terms(); term += plan.pieceTerms()) {
        int terms = (int) Math.min(plan.pieceTerms(), plan.terms() - term);
        long first = msm * plan.terms() + term;
        Pointer xs = bases.plus((plan.sharesBases() ? term : first) * Element.AFFINE.bytes());
        MsmSort.Sorted sorted = sort.run(msms, terms, scalars.plus(first * Element.SCALAR.bytes()));
        MsmKernels.Summands summands =
            new MsmKernels.Summands(
                sorted.entries(),
                xs,
                xs.plus(Element.FIELD_BYTES),
                Element.AFFINE.coordinates(),
                canonical);
        accumulate(sorted, pairs.shorten(summands, sorted.length()));
        weigh(msms, totals.plus((long) msm * MsmPlan.SUM_BYTES));
      }
    }
    call.launch(
        MsmKernels.RESULTS,
        plan.msms(),
        new MsmKernels.Results(totals, plan.msms(), canonical, results));
  }

  private void accumulate(MsmSort.Sorted sorted, MsmKernels.Summands summands) {
    long most = sorted.mostLength();
    int length = (int) Math.max(SHORTEST_RUN, (most + mostRuns - 1) / mostRuns);
    long count = (most + length - 1) / length;
    MsmKernels.Runs runs =
        new MsmKernels.Runs(
            sorted.ends(), buckets, spills, spilledBuckets, sorted.buckets(), length);
    clearSums(buckets, sorted.buckets());
    call.launch(MsmKernels.ACCUMULATE, count, new MsmKernels.Accumulate(runs, summands));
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
