// Linear work on columns whose rows come in blocks of up to 32 lanes.
#include "sums.cuh"
#include "view.cuh"

// The rows of a column that one thread block takes.
struct Strip {
  static constexpr u32 ROWS = 1 << 15;

  View column;
  u32 first_row;
  u32 output;  // where the column's results start

  DEVICE u32 end_row() const { return min(first_row + ROWS, column.last_row + 1); }

  template <int LANES, class Use>
  DEVICE void for_each_block(Use use) const {
    for (u32 block = first_row / LANES + threadIdx.x; block < end_row() / LANES;
         block += blockDim.x) {
      use(block, column.block<LANES>(block));
    }
  }
};

template <int LANES>
DEVICE Fp dot(const Run<Fp, LANES>& a, const Run<Fp, LANES>& b) {
  LazyFp sum;
#pragma unroll
  for (u32 i = 0; i < LANES; i += 2) {
    // The first two products need no settling, as 2p^2 < p * 2^32.
    if (i > 2) sum.settle();
    sum.add(a[i], b[i]);
    sum.add(a[i + 1], b[i + 1]);
  }
  return sum.value();
}

template <int LANES>
DEVICE void map_blocks(Strip strip, const Fp* weights, u32 by_lane, Fp* target) {
  __shared__ Run<Fp, LANES> rows[LANES];
  for (u32 i = threadIdx.x; i < LANES * LANES; i += blockDim.x)
    rows[i / LANES][i % LANES] = weights[i];
  __syncthreads();
  Fp* cells = target + strip.output;
  u32 blocks = (strip.column.last_row + 1) / LANES;
  strip.for_each_block<LANES>([&](u32 block, const Run<Fp, LANES>& lanes) {
#pragma unroll 1
    for (u32 first = 0; first < LANES; first += 4) {
      Run<Fp, 4> mapped;
#pragma unroll
      for (u32 i = 0; i < 4; i++) mapped[i] = dot(lanes, Run<Fp, LANES>::load(rows[first + i].at));
      if (by_lane) {
#pragma unroll
        for (u32 i = 0; i < 4; i++) cells[(first + i) * blocks + block] = mapped[i];
      } else {
        mapped.store(cells + block * LANES + first);
      }
    }
  });
}

template <int LANES>
DEVICE void bind_lanes(Strip strip, const Run<Ext, 32>& weights, Ext* target) {
  strip.for_each_block<LANES>([&](u32 block, const Run<Fp, LANES>& lanes) {
    LazyExt sum;
#pragma unroll
    for (u32 i = 0; i < LANES; i += 2) sum.add(lanes[i], weights[i], lanes[i + 1], weights[i + 1]);
    target[size_t(strip.output) + block] = sum.value();
  });
}

#define BLOCK_KERNELS(lanes)                                                                   \
  KERNEL map_blocks_##lanes(const Strip* strips, const Fp* weights, u32 by_lane, Fp* target) { \
    map_blocks<lanes>(strips[blockIdx.x], weights, by_lane, target);                           \
  }                                                                                            \
  KERNEL bind_lanes_##lanes(const Strip* strips, const __grid_constant__ Run<Ext, 32> weights, \
                            Ext* target) {                                                     \
    bind_lanes<lanes>(strips[blockIdx.x], weights, target);                                    \
  }

BLOCK_KERNELS(4)
BLOCK_KERNELS(8)
BLOCK_KERNELS(16)
BLOCK_KERNELS(32)

constexpr u32 MAX_THREADS = 256;

// A thread stays on one lane, because the size of its thread block is a multiple of the lanes.
KERNEL lane_sums(const Strip* strips, const Ext* __restrict__ eq, u32 log_lanes, u64* counters) {
  __shared__ Ext parts[MAX_THREADS];
  Strip strip = strips[blockIdx.x];
  LazyExt sum;
#pragma unroll 8
  for (u32 row = strip.first_row + threadIdx.x; row < strip.end_row(); row += blockDim.x) {
    sum.add(strip.column.at(row), eq[row >> log_lanes]);
  }
  parts[threadIdx.x] = sum.value();
  __syncthreads();
  if (threadIdx.x >= 4 << log_lanes) return;
  u64 total = 0;
  for (u32 thread = threadIdx.x / 4; thread < blockDim.x; thread += 1 << log_lanes) {
    total += parts[thread].c[threadIdx.x % 4].bits;
  }
  add_to(counters + 4 * size_t(strip.output) + threadIdx.x, total);
}
