// Reads n. Writes the Keccak-256 digest of n pseudo-random bytes.

#include "runtime.h"

// 1600 bits of state less twice the digest's 256, in bytes.
enum { kRate = 136 };

// The generator has tables of four cell sizes, and branches on its data, so
// that a shard fills most of SP1's chips as an ordinary program would.
typedef struct {
  uint64_t seed;
  uint64_t pool[64];
  int32_t weights[128];
  uint16_t counts[256];
  int8_t steps[256];
} Generator;

static uint8_t next_byte(Generator *generator) {
  uint64_t x = generator->seed * 6364136223846793005u + 1442695040888963407u;
  generator->seed = x;
  uint64_t *pooled = &generator->pool[x >> 58];
  x = (x ^ x >> 29) + *pooled;
  *pooled = x << 17 | x >> 47;

  uint8_t symbol = x >> 40;
  uint16_t count = ++generator->counts[symbol];
  int8_t step = generator->steps[symbol];
  int32_t *weight = &generator->weights[symbol / 2];
  // |step * count| < 2^23, so |weight| stays within 2^24.
  if (step < 0) {
    *weight = (*weight >> 1) + step * count;
  } else if (step < 8) {
    *weight = (uint32_t)x % (count + 1u);
  } else {
    *weight = count - *weight / 4;
  }
  generator->steps[symbol] = (int8_t)(x >> (count & 31));
  return (x >> 24 ^ (uint32_t)*weight) + (*weight < step);
}

int main(void) {
  uint64_t remaining;
  if (!read_number(&remaining)) return 1;

  static Generator generator;
  static uint64_t state[25];
#ifdef CLEAR_STATE
  // SP1's own node leaves words that only a precompile touches out of its
  // memory shards, and its verifier then rejects the proof.
  for (size_t i = 0; i < 25; i++) ((volatile uint64_t *)state)[i] = 0;
#endif
  // Lanes are little-endian, as RISC-V is, so bytes are absorbed in place.
  uint8_t *bytes = (uint8_t *)state;
  size_t filled = 0;
  for (; remaining > 0; remaining--) {
    bytes[filled++] ^= next_byte(&generator);
    if (filled == kRate) {
      keccak_permute(state);
      filled = 0;
    }
  }
  // Keccak's own padding, as Ethereum uses it. SHA-3 would start with 0x06.
  bytes[filled] ^= 0x01;
  bytes[kRate - 1] ^= 0x80;
  keccak_permute(state);
  write_output(bytes, 32);
  return 0;
}
