// Shortens an MSM's sorted entries by adding neighbours in affine coordinates, round after round.
// Each bucket is padded so that no pair spans two. A thread's additions share one inversion, which
// leaves 5 products and a square for each.
#include "summands.cuh"

// Apart, because the products of the denominators need only the xs.
struct Points {
  Base* xs;
  Base* ys;
};

struct Pair {
  u32 left, right;
};

DEVICE Pair pair_at(const Summands& from, u32 index) {
  return {from.entry(2 * index), from.entry(2 * index + 1)};
}

// Returns the product of the denominators of a lane's slopes, and leaves that of the earlier ones
// in the place of each sum. Pairs that are opposite or hold infinity have no slope.
DEVICE Base multiply_denominators(const Summands& from, int pairs, Points sums) {
  int lane = threadIdx.x % WARP;
  Base product = Base::one();
  Pair next = pair_at(from, min(lane, pairs - 1));
  for (int i = lane; i < pairs; i += WARP) {
    Pair pair = next;
    Base left = from.x(pair.left), right = from.x(pair.right);
    next = pair_at(from, min(i + int(WARP), pairs - 1));
    Base run = right - left;
    if (left.is_zero() || right.is_zero()) continue;
    if (run.is_zero()) run = from.point(pair.left).y + from.point(pair.right).y;
    if (run.is_zero()) continue;
    sums.xs[i] = product;
    product = product * run;
  }
  return product;
}

// Goes back over a lane's pairs, from the inverse of what `multiply_denominators` returned.
DEVICE void add_pairs(const Summands& from, int pairs, Points sums, Base inverse) {
  int last = pairs - 1 - (pairs - 1 - threadIdx.x) % WARP;
  Pair next = pair_at(from, max(last, 0));
  for (int i = last; i >= 0; i -= WARP) {
    Pair pair = next;
    Affine left = from.stored(pair.left), right = from.stored(pair.right);
    Base earlier = sums.xs[i];
    next = pair_at(from, max(i - int(WARP), 0));
    left = from.meant(pair.left, left), right = from.meant(pair.right, right);
    Affine sum = {};
    Base run = right.x - left.x, rise = right.y - left.y;
    if (left.x.is_zero() || right.x.is_zero()) {
      sum = left.x.is_zero() ? right : left;
    } else {
      if (run.is_zero()) {
        Base square = left.x.squared();
        run = left.y + right.y, rise = square + square + square;
      }
      if (!run.is_zero()) {
        Base both = left.x + right.x, slope = rise * (inverse * earlier);
        inverse = inverse * run;
        sum.x = slope.squared() - both;
        sum.y = slope * (left.x - sum.x) - left.y;
      }
    }
    sums.xs[i] = sum.x, sums.ys[i] = sum.y;
  }
}

// Warps take shares of the work as they become free, and bring each through all rounds. Shares are
// counted in the sums of the last round.
struct Shares {
  const u32* total;
  u32* taken;
  u32 least;
  u32 most;

  // Long shares need few inversions, and short ones at the end let all warps finish together.
  DEVICE u32 fair(u32 left) const { return min(most, left / (gridDim.x * THREADS / WARP)); }

  // Returns the size of the warp's next share, which is zero at the end.
  DEVICE u32 take(u32 limit, u32& first) const {
    u32 size = 0;
    if (threadIdx.x % WARP == 0) {
      u32 left = *total - min(*total, __ldcv(taken));
      size = max(least, min(limit, fair(left))) / WARP * WARP;
      first = atomicAdd(taken, size);
      size = min(size, *total - min(*total, first));
    }
    first = __shfl_sync(ALL_LANES, first, 0);
    return __shfl_sync(ALL_LANES, size, 0);
  }
};

constexpr u32 BLOCKS_PER_MULTIPROCESSOR = 5;

// A warp's scratch holds the sums of its longest first round, and half as many for the second.
KERNEL __launch_bounds__(THREADS, BLOCKS_PER_MULTIPROCESSOR)
    msm_add_pairs(Summands bases, Shares shares, u32 rounds, Base* scratch, Points sums) {
  u32 room = shares.most << (rounds - 1), first = 0;
  scratch += thread_index() / WARP * 3 * room;
  // First shares differ, so that some warps wait for memory while others multiply.
  u32 limit = u64(shares.fair(*shares.total)) * (blockIdx.x + 1) / gridDim.x;
  for (u32 size; (size = shares.take(limit, first)) > 0; limit = shares.most) {
    Summands from = bases;
    from.entries += first << rounds;
#pragma unroll 1
    for (u32 round = 1; round <= rounds; round++) {
      Points to = round == rounds  ? Points{sums.xs + first, sums.ys + first}
                  : round % 2 == 1 ? Points{scratch, scratch + room}
                                   : Points{scratch + 2 * room, scratch + 2 * room + room / 2};
      int pairs = size << (rounds - round);
      add_pairs(from, pairs, to, inverse_of(multiply_denominators(from, pairs, to)));
      __syncwarp();
      from = {nullptr, to.xs, to.ys, 1, false};
    }
  }
}
