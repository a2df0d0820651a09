// Sums over a whole grid. Warps add into 64-bit counters, which a `Mailbox` reduces.
#pragma once

#include "extension.cuh"

constexpr u32 WARP = 32;
constexpr u32 ALL_LANES = ~0u;

DEVICE u32 grid_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }
DEVICE u32 grid_threads() { return gridDim.x * blockDim.x; }

DEVICE void add_to(u64* counter, u64 value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(counter), value);
}

// Adds the values of a whole warp to four counters. Each call adds less than 2^36.
DEVICE void add_warp(u64* counters, Ext value) {
  u32 lane = threadIdx.x % WARP;
  u32 low = 0, high = 0;
#pragma unroll
  for (u32 k = 0; k < 4; k++) {
    u32 low_sum = __reduce_add_sync(ALL_LANES, value.c[k].bits & 0xffff);
    u32 high_sum = __reduce_add_sync(ALL_LANES, value.c[k].bits >> 16);
    if (lane == k) low = low_sum, high = high_sum;
  }
  if (lane < 4) add_to(counters + lane, (u64(high) << 16) + low);
}

// Where a launch adds its sums.
struct Sums {
  static constexpr u32 SLOTS = 32;
  // Atomics on one address queue up, so blocks spread over copies.
  static constexpr u32 COPIES = 16;

  u64* counters;  // null if the sums are not wanted

  DEVICE u64* slot(u32 index) const { return counters + 4 * (blockIdx.x % COPIES * SLOTS + index); }

  // Every thread of the warp must call it, with the same slot.
  DEVICE void add(u32 index, Ext value) const {
    if (counters != nullptr) add_warp(slot(index), value);
  }
};

// Sums, and the host memory that their totals go to.
struct Mailbox {
  Sums sums;
  u64* words;
  u32 ticket;

  // Writes one word of the totals for each thread, and clears its counters. A word travels with the
  // ticket in one store, so the host can poll for it with no fence on this side.
  DEVICE void publish() const {
    constexpr u32 COPY = 4 * Sums::SLOTS;
    u64* counters = sums.counters + threadIdx.x;
    u64 total = 0;
#pragma unroll
    for (u32 copy = 0; copy < Sums::COPIES; copy++) total += __ldcg(counters + COPY * copy);
    words[threadIdx.x] = u64(ticket) << 32 | Fp{u32(total % P)}.canonical();
#pragma unroll
    for (u32 copy = 0; copy < Sums::COPIES; copy++) counters[COPY * copy] = 0;
  }

  // Ends a round that is one launch, and has added to the first slots: the block that gets here
  // last publishes them. Every thread must call it, and a block has one for each word. The count of
  // blocks follows the counters, and wraps to zero with the last.
  DEVICE void publish_if_last(u32 slots) const {
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0) {
      __threadfence();
      auto ended = reinterpret_cast<u32*>(sums.counters + 4 * Sums::SLOTS * Sums::COPIES);
      is_last = atomicInc(ended, gridDim.x - 1) == gridDim.x - 1;
    }
    if (__syncthreads_count(is_last) != 0 && threadIdx.x < 4 * slots) {
      __threadfence();
      publish();
    }
  }

  // The same for a launch with two sums, which it first adds.
  DEVICE void add_and_publish(Ext first, Ext second) const {
    if (sums.counters == nullptr) return;
    sums.add(0, first);
    sums.add(1, second);
    publish_if_last(2);
  }
};
