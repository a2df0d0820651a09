// The last stage of Pippenger's method: adds up each bucket, and weighs the buckets.
#include "summands.cuh"

// The sorted entries, cut into equal runs whatever their buckets, so that skewed scalars load all
// threads alike. A run that begins inside a bucket sums its part of that into a spill.
struct Runs {
  const u32* ends;  // of each bucket's entries
  Sum* buckets;
  Sum* spills;
  u32* spilled_buckets;  // NONE for a run with no spill
  u32 bucket_count;
  u32 length;

  DEVICE u32 start(u32 bucket) const { return bucket == 0 ? 0 : ends[bucket - 1]; }

  // The bucket of an entry, which is `least` or a later one.
  DEVICE u32 bucket_of(u32 entry, u32 least) const {
    if (ends[least] > entry) return least;
    for (u32 most = bucket_count - 1; least < most;) {
      u32 middle = (least + most) / 2;
      ends[middle] > entry ? most = middle : least = middle + 1;
    }
    return least;
  }
};

KERNEL __launch_bounds__(THREADS, 4) msm_accumulate(Runs runs, Summands summands) {
  u32 run = thread_index(), at = run * runs.length;
  u32 end = min(at + runs.length, runs.ends[runs.bucket_count - 1]);
  runs.spilled_buckets[run] = NONE;
  if (at >= end) return;
  u32 bucket = runs.bucket_of(at, 0), bucket_end = runs.ends[bucket];
  Sum* target = runs.buckets + bucket;
  if (at > runs.start(bucket)) runs.spilled_buckets[run] = bucket, target = runs.spills + run;
  Sum sum = {};
  for (u32 next = summands.entry(at); at < end; at++) {
    u32 entry = next;
    Affine stored = summands.stored(entry);
    next = summands.entry(min(at + 1, end - 1));
    if (at == bucket_end) {
      *target = sum, sum = {};
      bucket = runs.bucket_of(at, bucket + 1);
      bucket_end = runs.ends[bucket], target = runs.buckets + bucket;
    }
    sum.add(summands.meant(entry, stored));
  }
  *target = sum;
}

// One level of a tree over each bucket's spills, which are `stride` runs apart by now. With a
// stride of zero, the bucket gains the root.
KERNEL __launch_bounds__(THREADS) msm_merge_spills(Runs runs, u32 stride, u32 fan_in) {
  u32 run = thread_index(), bucket = runs.spilled_buckets[run];
  if (bucket == NONE) return;
  u32 place = run - (runs.start(bucket) / runs.length + 1);
  u32 after = (runs.ends[bucket] - 1) / runs.length - run;
  u32 others = stride == 0                      ? place == 0
               : place % (fan_in * stride) == 0 ? min(fan_in - 1, after / stride)
                                                : 0;
  if (others == 0) return;
  Sum* target = stride == 0 ? runs.buckets + bucket : runs.spills + run;
  Sum sum = *target;
  for (u32 k = 1; k <= others; k++) sum.add(Sum(runs.spills[run + k * stride]));
  *target = sum;
}

// Halves each set's array of buckets, and the upper halves that earlier launches have left, by
// adding each one's upper half to its lower. In the end place 0 has the sum of all buckets, and
// place 2^k that of those with bit k set. That is two additions for each bucket, at a depth of one
// a launch.
KERNEL __launch_bounds__(THREADS, 3)
    msm_fold_buckets(Sum* buckets, u32 log_buckets, u32 log_half, u32 sets) {
  u32 arrays = log_buckets - log_half, row = thread_index() >> log_half, array = row % arrays;
  if (row / arrays >= sets) return;
  u32 half = 1u << log_half;
  Sum* lower = buckets + (row / arrays << log_buckets) + (array == 0 ? 0 : half << array) +
               thread_index() % half;
  Sum sum = lower[0];
  sum.add(Sum(lower[half]));
  lower[0] = sum;
}

__device__ __noinline__ Sum plus(Sum a, Sum b) {
  a.add(b);
  return a;
}

// A block for each MSM, with a thread for each of its sets. Adds the piece to the MSM's total.
KERNEL __launch_bounds__(256)
    msm_weigh_sets(const Sum* buckets, u32 window, u32 sets, Sum* totals) {
  __shared__ Sum sums[256];
  u32 set = threadIdx.x;
  Sum sum = {};
  if (set < sets) {
    const Sum* folded = buckets + ((blockIdx.x * sets + set) << (window - 1));
    for (u32 place = 1u << window >> 2; place > 0; place /= 2)
      sum = plus(doubled(sum), folded[place]);
    sum = doubled(plus(sum, folded[0]), set * window);
  }
  for (u32 step = 1; step < sets; step *= 2) {
    sums[set] = sum;
    __syncthreads();
    if (set % (2 * step) == 0 && set + step < sets) sum = plus(sum, sums[set + step]);
    __syncthreads();
  }
  if (set == 0) totals[blockIdx.x] = plus(totals[blockIdx.x], sum);
}

KERNEL msm_results(const Sum* totals, u32 count, u32 canonical_bases, Projective* results) {
  if (thread_index() >= count) return;
  Affine point = Sum(totals[thread_index()]).to_affine();
  point = canonical_bases ? brought_back(point) : point.written(false);
  constexpr Base ONE = {{{1}}};
  results[thread_index()] =
      point.is_infinity() ? Projective{{}, ONE, {}} : Projective{point.x, point.y, ONE};
}
