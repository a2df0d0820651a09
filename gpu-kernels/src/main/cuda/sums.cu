#include "sums.cuh"

// Writes one word of the totals for each thread into host memory, and clears the counters. A word
// travels with the ticket in one store, so the host can poll for it with no fence on this side.
KERNEL publish_sums(u64* counters, u32 ticket, u64* mailbox) {
  u64 total = 0;
#pragma unroll
  for (u32 copy = 0; copy < Sums::COPIES; copy++)
    total += counters[4 * Sums::SLOTS * copy + threadIdx.x];
  mailbox[threadIdx.x] = u64(ticket) << 32 | Fp{u32(total % P)}.canonical();
#pragma unroll
  for (u32 copy = 0; copy < Sums::COPIES; copy++)
    counters[4 * Sums::SLOTS * copy + threadIdx.x] = 0;
}
