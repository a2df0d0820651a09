// What a guest that verifies other proofs needs beside runtime.h.

#ifndef GUESTS_PROOFS_H_
#define GUESTS_PROOFS_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const uint8_t *bytes;
  size_t length;
} Buffer;

// Takes the next input, if there is one. Do not use read_number beside it.
bool read_buffer(Buffer *buffer);

// From a program key as it is printed, "0x" and 64 hexadecimal digits with or
// without a line break, to the words of SP1's vk.hash_u32().
bool parse_program_key(Buffer text, uint32_t key[8]);

// Claims that the next proof is of this program and output, as sp1-zkvm's
// verify_sp1_proof does. The run has a compressed proof only if that is true.
void verify_proof(const uint32_t key[8], const uint8_t output_digest[32]);

#endif  // GUESTS_PROOFS_H_
