package org.shardspark.internal.grumpkin.gpu;

import org.shardspark.internal.cuda.Grid;
import org.shardspark.internal.cuda.Mirrors;
import org.shardspark.internal.cuda.Pointer;
import org.shardspark.internal.field.Bits;
import org.shardspark.internal.grumpkin.Element;

/** Launches {@code msm_pairs.cu}, if the plan has rounds. */
final class MsmPairs {
  /** A pair of the first round leaves a point, and half of one in the second. */
  private static final int SCRATCH_BYTES_PER_PAIR = 3 * Element.FIELD_BYTES;

  @Mirrors("msm_pairs::BLOCKS_PER_MULTIPROCESSOR")
  private static final int BLOCKS_PER_MULTIPROCESSOR = 5;

  /** The entries of a warp's shortest share. With fewer, its inversions would cost too much. */
  private static final int LEAST_ENTRIES = 128 * Grid.WARP;

  /** More are no faster. */
  private static final long MAX_PAIRS_AT_ONCE = 1 << 25;

  private final Call call;
  private final int rounds;
  private final int blocks;
  private final MsmKernels.Points sums;
  private final Pointer scratch;
  private final Pointer taken;
  private final int longestShare;

  MsmPairs(Call call, MsmPlan plan, int multiprocessors) {
    this.call = call;
    this.rounds = plan.rounds();
    long sumBytes = Element.FIELD_BYTES * sums(plan);
    this.sums = new MsmKernels.Points(call.scratch(sumBytes), call.scratch(sumBytes));
    this.scratch = call.scratch(SCRATCH_BYTES_PER_PAIR * pairsAtOnce(plan));
    this.taken = call.scratch(Integer.BYTES);
    long sumsAtOnce = (2 * pairsAtOnce(plan)) >> rounds;
    this.blocks =
        (int)
            Math.min((long) BLOCKS_PER_MULTIPROCESSOR * multiprocessors, sumsAtOnce / Call.THREADS);
    this.longestShare = blocks == 0 ? 0 : (int) (sumsAtOnce / blocks / Call.THREADS) * Grid.WARP;
  }

  static long scratchBytes(MsmPlan plan) {
    return Element.AFFINE.bytes() * sums(plan) + SCRATCH_BYTES_PER_PAIR * pairsAtOnce(plan);
  }

  /** {@code length} holds the number of sums that the last round leaves. */
  MsmKernels.Summands shorten(MsmKernels.Summands bases, Pointer length) {
    if (rounds == 0) {
      return bases;
    }
    int shortestShare = Math.min(longestShare, LEAST_ENTRIES >> rounds);
    MsmKernels.Shares shares = new MsmKernels.Shares(length, taken, shortestShare, longestShare);
    call.queue().fill(taken.address(), 1, 0);
    call.queue()
        .launch(
            MsmKernels.ADD_PAIRS,
            Grid.of(blocks, Call.THREADS),
            new MsmKernels.AddPairs(bases, shares, rounds, scratch, sums));
    return new MsmKernels.Summands(Pointer.NULL, sums.xs(), sums.ys(), 1, false);
  }

  private static long sums(MsmPlan plan) {
    return plan.rounds() == 0 ? 0 : plan.entries() >> plan.rounds();
  }

  /** Of the first round, in all warps together. It is enough for one block at least. */
  private static long pairsAtOnce(MsmPlan plan) {
    long pairs = Math.min(plan.digits() / 4, MAX_PAIRS_AT_ONCE);
    return plan.rounds() == 0 ? 0 : Bits.roundUp(pairs + 1, Call.THREADS << plan.rounds());
  }
}
