// The first stage of Pippenger's method: cuts scalars into signed digits, and sorts them by bucket.
// Bucket b of a set gathers the bases whose digit is b + 1 or -(b + 1).
#include "fields.cuh"
#include "msm.cuh"

// Some MSMs of one length, or a run of the terms of one.
struct Piece {
  u32 terms;
  u32 msms;
  u32 window;
  u32 windows;
  u32 sets;  // of buckets, for each MSM. Window w uses set w % sets, and block w / sets of the
             // bases
  u32 bases_between_msms;
  u32 bases_between_blocks;

  DEVICE u32 digits() const { return msms * windows * terms; }

  // The first bucket of the set of the digit at an index.
  DEVICE u32 first_bucket(u32 index) const {
    u32 row = index / terms;
    return (row / windows * sets + row % windows % sets) << (window - 1);
  }

  DEVICE u32 base(u32 index) const {
    u32 row = index / terms;
    return row / windows * bases_between_msms + row % windows / sets * bases_between_blocks +
           index % terms;
  }
};

// A digit is its bucket and its sign, or NONE for zero. They are stored by MSM, window and term.
// `halve` replaces a scalar by its negation if that is smaller.
KERNEL __launch_bounds__(THREADS)
    msm_digits(Piece piece, const Limbs* scalars, u32 montgomery, u32 halve, u32* digits) {
  u32 index = thread_index(), msm = index / piece.terms, term = index % piece.terms;
  if (msm >= piece.msms) return;
  Limbs rest = scalars[index];
  if (montgomery) rest = Scalar{rest}.canonical();
  Limbs negation = Scalar::modulus() - rest;
  bool negated = halve && negation < rest;
  rest = select(negated, negation, rest);
  u32 range = 1u << piece.window, carry = 0;
  for (u32 window = 0, set = 0; window < piece.windows; window++, rest = rest >> piece.window) {
    u32 value = (rest[0] & (range - 1)) + carry;
    carry = value > range / 2;
    u32 size = carry ? range - value : value, digit = NONE;
    if (size != 0) {
      digit =
          ((msm * piece.sets + set) * (range / 2) + size - 1) | (carry != negated ? NEGATIVE : 0);
    }
    __stcs(digits + (msm * piece.windows + window) * piece.terms + term, digit);
    if (++set == piece.sets) set = 0;
  }
}

constexpr u32 COUNTS_PER_THREAD = 16;

// The sum of the values of the threads before this one in its block.
DEVICE u32 sum_before(u32 value) {
  __shared__ u32 warp_sums[WARP];
  u32 lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, sum = value;
  for (u32 step = 1; step < WARP; step *= 2) {
    u32 earlier = __shfl_up_sync(ALL_LANES, sum, step);
    if (lane >= step) sum += earlier;
  }
  __syncthreads();
  if (lane == WARP - 1) warp_sums[warp] = sum;
  __syncthreads();
  return sum - value + __reduce_add_sync(ALL_LANES, lane < warp ? warp_sums[lane] : 0);
}

DEVICE u32 padded(u32 count, u32 log_multiple) {
  return (count + (1u << log_multiple) - 1) >> log_multiple << log_multiple;
}

struct alignas(16) Counts {
  u32 at[COUNTS_PER_THREAD];

  DEVICE u32 sum(u32 log_multiple) const {
    u32 sum = 0;
#pragma unroll
    for (u32 count : at) sum += padded(count, log_multiple);
    return sum;
  }
};

// The counts are padded with zeros to whole tiles, one for each block.
KERNEL __launch_bounds__(THREADS)
    msm_tile_sums(const Counts* counts, u32 log_multiple, u32* tile_sums) {
  u32 own = Counts(counts[thread_index()]).sum(log_multiple), before = sum_before(own);
  if (threadIdx.x == THREADS - 1) tile_sums[blockIdx.x] = before + own;
}

// Replaces each count by the sum of those before it, each padded to a multiple of a power of two.
KERNEL __launch_bounds__(THREADS)
    msm_starts(Counts* counts, u32 log_multiple, const u32* tile_sums) {
  __shared__ u32 tile_start;
  u32 earlier = 0;
  for (u32 tile = threadIdx.x; tile < blockIdx.x; tile += THREADS) earlier += tile_sums[tile];
  earlier += sum_before(earlier);
  if (threadIdx.x == THREADS - 1) tile_start = earlier;
  Counts own = counts[thread_index()];
  u32 start = sum_before(own.sum(log_multiple));
  start += tile_start;
#pragma unroll
  for (u32& count : own.at) {
    u32 room = padded(count, log_multiple);
    count = start, start += room;
  }
  counts[thread_index()] = own;
}

struct alignas(8) Grouped {
  u32 digit, entry;
};

// Digits are sorted in two passes: into groups of neighbouring buckets, and then into buckets. In
// either, the digits of one block go to few bins, so it can order them in shared memory and write
// them in runs. The number of runs decides the time.
struct Pass {
  Piece piece;
  const u32* digits;          // null in the second pass
  Grouped* grouped;           // what the first pass writes, and the second reads
  const u32* grouped_length;  // known in the second pass
  u32* counters;              // of each bin
  u32 log_group;

  DEVICE bool is_first() const { return digits != nullptr; }
};

constexpr u32 SORTING_THREADS = 512;
constexpr u32 DIGITS_PER_THREAD = 13;
constexpr u32 BINS_PER_THREAD = 4;
constexpr u32 BATCH = SORTING_THREADS * DIGITS_PER_THREAD;
constexpr u32 NEAR_BINS = SORTING_THREADS * BINS_PER_THREAD;

// A block's digits. It counts those of the bins from `least_bin` on in shared memory, and takes the
// rare others one by one.
struct Batch {
  u32 start = blockIdx.x * BATCH;
  u32 length, shift, least_bin;
  u32 digits[DIGITS_PER_THREAD];

  DEVICE Batch(const Pass& pass) {
    length = pass.is_first() ? pass.piece.digits() : *pass.grouped_length;
    if (is_empty()) return;
    const u32* first = pass.is_first() ? pass.digits + index(0) : &pass.grouped[index(0)].digit;
    u32 stride = pass.is_first() ? SORTING_THREADS : 2 * SORTING_THREADS;
#pragma unroll
    for (u32 k = 0; k < DIGITS_PER_THREAD; k++)
      digits[k] = index(k) < length ? __ldcs(first + k * stride) : NONE;
    shift = pass.is_first() ? pass.log_group : 0;
    least_bin =
        bin(pass.is_first() ? pass.piece.first_bucket(start)
                            : pass.grouped[start].digit >> pass.log_group << pass.log_group);
  }

  DEVICE bool is_empty() const { return start >= length; }
  DEVICE u32 index(u32 k) const { return start + k * SORTING_THREADS + threadIdx.x; }
  DEVICE u32 bin(u32 digit) const { return (digit & ~NEGATIVE) >> shift; }
  DEVICE u32 near_bin(u32 digit) const { return bin(digit) - least_bin; }
  DEVICE bool is_near(u32 digit) const { return digit != NONE && near_bin(digit) < NEAR_BINS; }
};

KERNEL __launch_bounds__(SORTING_THREADS) msm_count(Pass pass) {
  __shared__ u32 counts[NEAR_BINS];
  Batch batch(pass);
  if (batch.is_empty()) return;
  for (u32 bin = threadIdx.x; bin < NEAR_BINS; bin += SORTING_THREADS) counts[bin] = 0;
  __syncthreads();
#pragma unroll
  for (u32 digit : batch.digits) {
    if (batch.is_near(digit)) {
      atomicAdd(counts + batch.near_bin(digit), 1);
    } else if (digit != NONE) {
      atomicAdd(pass.counters + batch.bin(digit), 1);
    }
  }
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < NEAR_BINS; bin += SORTING_THREADS) {
    if (counts[bin] > 0) atomicAdd(pass.counters + batch.least_bin + bin, counts[bin]);
  }
}

// Replaces each near bin's count by the sum of those before it. The last thread returns the total.
DEVICE u32 counts_to_starts(u32* bins) {
  struct alignas(16) Own {
    u32 at[BINS_PER_THREAD];
  };
  Own own = reinterpret_cast<Own*>(bins)[threadIdx.x];
  u32 sum = 0;
#pragma unroll
  for (u32 count : own.at) sum += count;
  sum = sum_before(sum);
#pragma unroll
  for (u32& count : own.at) sum += count, count = sum - count;
  reinterpret_cast<Own*>(bins)[threadIdx.x] = own;
  return sum;
}

// Moves each bin's counter from its start to its end. Only the second pass writes `entries`.
KERNEL __launch_bounds__(SORTING_THREADS, 2) msm_scatter(Pass pass, u32* entries) {
  // In the order of the bins, and in six bytes so that a batch is long: in the first pass each
  // digit and its index in the batch, and in the second each entry and its near bin.
  __shared__ u32 words[BATCH];
  __shared__ uint16_t tags[BATCH];
  __shared__ u32 near_count;
  // First each bin's count, then its start in `words`, and then the way from there to its place.
  alignas(16) __shared__ u32 bins[NEAR_BINS];
  Batch batch(pass);
  if (batch.is_empty()) return;

  // The bases of one window follow each other, which saves nearly all divisions.
  u32 in_window = pass.piece.terms - batch.start % pass.piece.terms;
  u32 first_base = pass.piece.base(batch.start);
  auto grouped = [&](u32 digit, u32 offset) {
    u32 base = offset < in_window ? first_base + offset : pass.piece.base(batch.start + offset);
    return Grouped{digit, base | (digit & NEGATIVE)};
  };

  u32 own_words[DIGITS_PER_THREAD], ranks[DIGITS_PER_THREAD];
#pragma unroll
  for (u32 k = 0; k < DIGITS_PER_THREAD; k++) {
    bool has_entry = !pass.is_first() && batch.index(k) < batch.length;
    own_words[k] = has_entry ? __ldcs(&pass.grouped[batch.index(k)].entry) : batch.digits[k];
  }
  for (u32 bin = threadIdx.x; bin < NEAR_BINS; bin += SORTING_THREADS) bins[bin] = 0;
  __syncthreads();
#pragma unroll
  for (u32 k = 0; k < DIGITS_PER_THREAD; k++) {
    u32 digit = batch.digits[k];
    if (batch.is_near(digit)) {
      ranks[k] = atomicAdd(bins + batch.near_bin(digit), 1);
    } else if (digit != NONE) {
      u32 place = atomicAdd(pass.counters + batch.bin(digit), 1);
      if (pass.is_first()) {
        pass.grouped[place] = grouped(digit, batch.index(k) - batch.start);
      } else {
        entries[place] = own_words[k];
      }
    }
  }
  __syncthreads();

  u32 places[BINS_PER_THREAD];
#pragma unroll
  for (u32 k = 0; k < BINS_PER_THREAD; k++) {
    u32 bin = k * SORTING_THREADS + threadIdx.x;
    places[k] = bins[bin] > 0 ? atomicAdd(pass.counters + batch.least_bin + bin, bins[bin]) : 0;
  }
  u32 total = counts_to_starts(bins);
  if (threadIdx.x == SORTING_THREADS - 1) near_count = total;
  __syncthreads();

#pragma unroll
  for (u32 k = 0; k < DIGITS_PER_THREAD; k++) {
    if (!batch.is_near(batch.digits[k])) continue;
    u32 bin = batch.near_bin(batch.digits[k]), at = bins[bin] + ranks[k];
    words[at] = own_words[k], tags[at] = pass.is_first() ? batch.index(k) - batch.start : bin;
  }
  __syncthreads();
#pragma unroll
  for (u32 k = 0; k < BINS_PER_THREAD; k++) {
    u32& way = bins[k * SORTING_THREADS + threadIdx.x];
    way = places[k] - way;
  }
  __syncthreads();

  for (u32 at = threadIdx.x; at < near_count; at += SORTING_THREADS) {
    if (pass.is_first()) {
      pass.grouped[at + bins[batch.near_bin(words[at])]] = grouped(words[at], tags[at]);
    } else {
      entries[at + bins[tags[at]]] = words[at];
    }
  }
}

// Fills each bucket up to a multiple of 2^rounds entries, and gives it the end that it will have
// after so many rounds of adding pairs.
KERNEL msm_pad(u32* ends, u32 buckets, u32 rounds, u32* entries) {
  u32 bucket = thread_index();
  if (bucket >= buckets) return;
  u32 end = padded(ends[bucket], rounds);
  for (u32 at = ends[bucket]; at < end; at++) entries[at] = NONE;
  ends[bucket] = end >> rounds;
}
