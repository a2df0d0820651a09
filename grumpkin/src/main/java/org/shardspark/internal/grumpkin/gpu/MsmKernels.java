package org.shardspark.internal.grumpkin.gpu;

import org.shardspark.internal.cuda.Kernel;
import org.shardspark.internal.cuda.Pointer;

/** The kernels of {@code msm_sort.cu}, {@code msm_pairs.cu} and {@code msm_sum.cu}. */
final class MsmKernels {
  private static final String SORT = "grumpkin/msm_sort";
  private static final String PAIRS = "grumpkin/msm_pairs";
  private static final String SUM = "grumpkin/msm_sum";

  static final Kernel<Digits> DIGITS = new Kernel<>(SORT, "msm_digits", Digits.class);
  static final Kernel<Tiles> TILE_SUMS = new Kernel<>(SORT, "msm_tile_sums", Tiles.class);
  static final Kernel<Tiles> STARTS = new Kernel<>(SORT, "msm_starts", Tiles.class);
  static final Kernel<Scatter> SCATTER = new Kernel<>(SORT, "msm_scatter", Scatter.class);
  static final Kernel<Count> COUNT = new Kernel<>(SORT, "msm_count", Count.class);
  static final Kernel<Pad> PAD = new Kernel<>(SORT, "msm_pad", Pad.class);
  static final Kernel<AddPairs> ADD_PAIRS = new Kernel<>(PAIRS, "msm_add_pairs", AddPairs.class);
  static final Kernel<Accumulate> ACCUMULATE =
      new Kernel<>(SUM, "msm_accumulate", Accumulate.class);
  static final Kernel<MergeSpills> MERGE_SPILLS =
      new Kernel<>(SUM, "msm_merge_spills", MergeSpills.class);
  static final Kernel<FoldBuckets> FOLD_BUCKETS =
      new Kernel<>(SUM, "msm_fold_buckets", FoldBuckets.class);
  static final Kernel<WeighSets> WEIGH_SETS = new Kernel<>(SUM, "msm_weigh_sets", WeighSets.class);
  static final Kernel<Results> RESULTS = new Kernel<>(SUM, "msm_results", Results.class);

  record Piece(
      int terms,
      int msms,
      int window,
      int windows,
      int sets,
      int basesBetweenMsms,
      int basesBetweenBlocks) {}

  record Runs(
      Pointer ends,
      Pointer buckets,
      Pointer spills,
      Pointer spilledBuckets,
      int bucketCount,
      int length) {}

  record Pass(
      Piece piece,
      Pointer digits,
      Pointer grouped,
      Pointer groupedLength,
      Pointer counters,
      int logGroup) {}

  record Summands(Pointer entries, Pointer xs, Pointer ys, int stride, boolean canonical) {}

  record Points(Pointer xs, Pointer ys) {}

  record Shares(Pointer total, Pointer taken, int least, int most) {}

  record Digits(Piece piece, Pointer scalars, boolean montgomery, boolean halve, Pointer digits) {}

  record Tiles(Pointer counts, int logMultiple, Pointer tileSums) {}

  record Count(Pass pass) {}

  record Scatter(Pass pass, Pointer entries) {}

  record Pad(Pointer ends, int buckets, int rounds, Pointer entries) {}

  record AddPairs(Summands bases, Shares shares, int rounds, Pointer scratch, Points sums) {}

  record Accumulate(Runs runs, Summands summands) {}

  record MergeSpills(Runs runs, int stride, int fanIn) {}

  record FoldBuckets(Pointer buckets, int logBuckets, int logHalf, int sets) {}

  record WeighSets(Pointer buckets, int window, int sets, Pointer totals) {}

  record Results(Pointer totals, int count, boolean canonicalBases, Pointer results) {}

  private MsmKernels() {}
}
