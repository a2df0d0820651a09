// Reads n. Writes n and F(n) mod 2^64 as two little-endian 64-bit words, where
// F(0) = 0 and F(1) = 1.

#include "runtime.h"

int main(void) {
  uint64_t n;
  if (!read_number(&n)) return 1;

  uint64_t current = 0, next = 1;
  for (uint64_t i = 0; i < n; i++) {
    uint64_t sum = current + next;
    current = next;
    next = sum;
  }
  uint64_t result[] = {n, current};
  write_output(result, sizeof result);
  return 0;
}
