// What a guest needs from SP1. The value that main returns is the exit code.

#ifndef GUESTS_RUNTIME_H_
#define GUESTS_RUNTIME_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reads the input as one decimal number below 2^64. White space around it and
// a UTF-8 byte order mark are allowed. The input can be read only once.
bool read_number(uint64_t *number);

// Appends to the output, whose SHA-256 digest the proof commits to.
void write_output(const void *bytes, size_t length);

// Keccak-f[1600], by SP1's precompile.
void keccak_permute(uint64_t state[25]);

#endif  // GUESTS_RUNTIME_H_
