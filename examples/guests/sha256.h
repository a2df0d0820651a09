// SHA-256 in ordinary instructions, so that a guest needs no precompile.

#ifndef GUESTS_SHA256_H_
#define GUESTS_SHA256_H_

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t state[8];
  uint8_t block[64];
  uint64_t length;
} Sha256;

// The first 32 fractional bits of the square roots of the first 8 primes.
#define SHA256_INITIAL \
  {                    \
    .state = {         \
      0x6a09e667,      \
      0xbb67ae85,      \
      0x3c6ef372,      \
      0xa54ff53a,      \
      0x510e527f,      \
      0x9b05688c,      \
      0x1f83d9ab,      \
      0x5be0cd19       \
    }                  \
  }

void sha256_update(Sha256 *hash, const uint8_t *bytes, size_t length);
void sha256_finish(Sha256 *hash, uint8_t digest[32]);

#endif  // GUESTS_SHA256_H_
