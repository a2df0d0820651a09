#include "field.cuh"

// Keeps a stream busy while the host queues the work that is to be timed.
KERNEL hold(u32 cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) continue;
}
