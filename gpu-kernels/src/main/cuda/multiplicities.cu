// Counts lookups into 64-bit counters, and makes cells of those.
#include "senders.cuh"

constexpr u32 THREADS = 256;
constexpr u32 LOG_BLOCK_ROWS = 13;
constexpr int TOGETHER = 4;

// Consecutive counters.
struct Part {
  u32 start, length;
};

struct Tally {
  RowForm multiplicity, guard, part, offset;
  u32 first_part, parts;
};

DEVICE void add_to(u64* counters, u32 counter, u32 amount) {
  atomicAdd(reinterpret_cast<unsigned long long*>(counters + counter), amount);
}

// A few counters take millions of hits, and atomics on one address queue up. So a block adds them
// up first. A slot belongs to the first counter that asks for it, and frequent ones ask early.
struct Cache {
  static constexpr u32 LOG_SLOTS = 11;
  static constexpr u32 FREE = ~0u;

  u32 owners[1 << LOG_SLOTS];
  u32 hits[1 << LOG_SLOTS];

  DEVICE void clear() {
    for (u32 slot = threadIdx.x; slot < 1 << LOG_SLOTS; slot += THREADS) {
      owners[slot] = FREE;
      hits[slot] = 0;
    }
  }

  // Whether the counter has a slot, to which one was added.
  DEVICE bool increment(u32 counter) {
    u32 slot = counter * 0x9e3779b1 >> (32 - LOG_SLOTS);
    u32 owner = *static_cast<volatile u32*>(owners + slot);
    if (owner == FREE) owner = atomicCAS(owners + slot, FREE, counter);
    if (owner != FREE && owner != counter) return false;
    atomicAdd(hits + slot, 1);
    return true;
  }

  DEVICE void flush(u64* counters) const {
    for (u32 slot = threadIdx.x; slot < 1 << LOG_SLOTS; slot += THREADS) {
      if (hits[slot] != 0) add_to(counters, owners[slot], hits[slot]);
    }
  }
};

// A block has one tally on a strip of rows. Its neighbours have the other tallies on those rows, so
// the columns that they share come from the L2 cache.
KERNEL __launch_bounds__(THREADS)
    count_tallies(const Sender* __restrict__ senders, const Tally* __restrict__ tallies,
                  const RowTerm* __restrict__ terms, const Part* __restrict__ parts,
                  u64* __restrict__ counters) {
  __shared__ Cache cache;
  cache.clear();
  __syncthreads();
  Sender sender = Sender::of_block(senders);
  u32 block = blockIdx.x - sender.first_block;
  Tally tally = tallies[sender.first_lookup + block % sender.lookups];
  u32 first = block / sender.lookups << LOG_BLOCK_ROWS;
  u32 end = min(first + (1 << LOG_BLOCK_ROWS), sender.height);
  for (u32 row = first + threadIdx.x; row < end; row += TOGETHER * THREADS) {
    Run<u32, TOGETHER> rows;
#pragma unroll
    for (int i = 0; i < TOGETHER; i++) rows[i] = min(row + i * THREADS, end - 1);
    auto multiplicity = sender.evaluate(tally.multiplicity, terms, rows);
    auto guard = sender.evaluate(tally.guard, terms, rows);
    auto which = sender.evaluate(tally.part, terms, rows);
    auto offset = sender.evaluate(tally.offset, terms, rows);
#pragma unroll
    for (int i = 0; i < TOGETHER; i++) {
      if (row + i * THREADS >= end || multiplicity[i] == 0) continue;
      if (guard[i] != 0 || which[i] >= tally.parts) continue;
      Part part = parts[tally.first_part + which[i]];
      if (offset[i] >= part.length) continue;
      u32 counter = part.start + offset[i];
      if (multiplicity[i] == 1 && cache.increment(counter)) continue;
      add_to(counters, counter, multiplicity[i]);
    }
  }
  __syncthreads();
  cache.flush(counters);
}

KERNEL store_counters(const u64* __restrict__ counters, u32 count, Fp* __restrict__ cells) {
  u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) cells[i] = Fp::from_canonical(u32(counters[i] % P));
}
