#include "proofs.h"

#include "system_call.h"

enum { kKeyDigits = 64, kKeyWordBits = 31, kRate = 8, kWidth = 16 };

// For start.S, which commits it.
uint32_t deferred_digest[8];

bool read_buffer(Buffer *buffer) {
  static uint8_t *fresh = input_area;
  uint64_t length = system_call(kHintLength, 0, 0, 0);
  // SP1 reports a missing input as the largest length.
  if (length == UINT64_MAX) return false;
  system_call(kHintRead, (uintptr_t)fresh, length, 0);
  *buffer = (Buffer){fresh, length};
  // SP1 always fills the word after the last whole one.
  fresh += length / 8 * 8 + 8;
  return true;
}

static int digit_value(uint8_t c) {
  if (c >= '0' && c <= '9') return c - '0';
  c |= 'a' - 'A';
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

// The words are the number's digits in base 2^31, from the highest.
bool parse_program_key(Buffer text, uint32_t key[8]) {
  const uint8_t *start = text.bytes, *end = start + text.length;
  while (end > start && (end[-1] == '\n' || end[-1] == '\r')) end--;
  if (end - start != 2 + kKeyDigits || start[0] != '0' || start[1] != 'x') {
    return false;
  }
  uint64_t pending = 0;
  int bits = 0, word = 8;
  for (int i = 0; i < kKeyDigits; i++) {
    int digit = digit_value(*--end);
    if (digit < 0) return false;
    pending |= (uint64_t)digit << bits;
    bits += 4;
    if (bits >= kKeyWordBits) {
      key[--word] = pending & ((1u << kKeyWordBits) - 1);
      pending >>= kKeyWordBits;
      bits -= kKeyWordBits;
    }
  }
  return pending == 0;
}

// The new digest is Poseidon2's sponge over the old one, the key, and the
// output's digest with a byte in each element. A block overwrites the rate.
void verify_proof(const uint32_t key[8], const uint8_t output_digest[32]) {
  system_call(kVerifyProof, (uintptr_t)key, (uintptr_t)output_digest, 0);

  _Alignas(uint64_t) uint32_t state[kWidth];
  for (int i = 0; i < kWidth; i++) state[i] = 0;
  for (int i = 0; i < 48; i++) {
    state[i % kRate] = i < 8    ? deferred_digest[i]
                       : i < 16 ? key[i - 8]
                                : output_digest[i - 16];
    if (i % kRate == kRate - 1) system_call(kPoseidon2, (uintptr_t)state, 0, 0);
  }
  for (int i = 0; i < 8; i++) deferred_digest[i] = state[i];
}
