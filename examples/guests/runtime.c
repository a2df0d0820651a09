#include "runtime.h"

#include "sha256.h"
#include "system_call.h"

enum { kOutputDescriptor = 13 };

static Sha256 output_hash = SHA256_INITIAL;

static bool is_space(uint8_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool read_number(uint64_t *number) {
  uint64_t length = system_call(kHintLength, 0, 0, 0);
  // SP1 reports a missing input as the largest length.
  if (length == UINT64_MAX) return false;
  system_call(kHintRead, (uintptr_t)input_area, length, 0);

  const uint8_t *text = input_area;
  const uint8_t *end = text + length;
  if (length >= 3 && text[0] == 0xef && text[1] == 0xbb && text[2] == 0xbf) {
    text += 3;
  }
  while (text < end && is_space(text[0])) text++;
  while (text < end && is_space(end[-1])) end--;
  if (text == end) return false;

  for (*number = 0; text < end; text++) {
    uint8_t digit = *text - '0';
    if (digit > 9 || *number > (UINT64_MAX - digit) / 10) return false;
    *number = 10 * *number + digit;
  }
  return true;
}

void write_output(const void *bytes, size_t length) {
  system_call(kWrite, kOutputDescriptor, (uintptr_t)bytes, length);
  sha256_update(&output_hash, bytes, length);
}

void keccak_permute(uint64_t state[25]) {
  system_call(kKeccakPermute, (uintptr_t)state, 0, 0);
}

// For start.S, which commits the digest as eight little-endian words.
const uint8_t *output_digest(void) {
  static _Alignas(uint32_t) uint8_t digest[32];
  sha256_finish(&output_hash, digest);
  return digest;
}
