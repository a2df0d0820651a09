// Verifies any number of compressed proofs. For each it reads two inputs, the
// program key as text and the output, and writes the 8 little-endian words of
// the key and the SHA-256 digest of the output.

#include "proofs.h"
#include "runtime.h"
#include "sha256.h"

int main(void) {
  for (Buffer text, output; read_buffer(&text);) {
    uint32_t key[8];
    if (!parse_program_key(text, key) || !read_buffer(&output)) return 1;

    Sha256 hash = SHA256_INITIAL;
    uint8_t digest[32];
    sha256_update(&hash, output.bytes, output.length);
    sha256_finish(&hash, digest);

    verify_proof(key, digest);
    write_output(key, sizeof key);
    write_output(digest, sizeof digest);
  }
  return 0;
}
