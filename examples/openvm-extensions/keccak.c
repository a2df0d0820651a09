// Reveals the Keccak-256 digest of its input.

#include "openvm.h"

#define RATE_BYTES 136

static uint32_t state[50], block[RATE_BYTES / 4];

void run(void) {
  open_input();
  uint32_t left = read_word();
  for (uint32_t is_last = 0; !is_last; left -= RATE_BYTES) {
    for (uint32_t i = 0; i < RATE_BYTES / 4; i++) {
      block[i] = 4 * i < left ? read_word() : 0;
    }
    is_last = left < RATE_BYTES;
    if (is_last) {
      ((uint8_t *)block)[left] = 0x01;
      ((uint8_t *)block)[RATE_BYTES - 1] |= 0x80;
    }
    KECCAK_ABSORB(state, block, RATE_BYTES);
    KECCAK_PERMUTE(state);
  }
  reveal(state);
  TERMINATE(0);
}
