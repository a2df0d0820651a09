// OpenVM's own instructions, and the start of a guest that defines `run`.

#include <stdint.h>

#define CUSTOM_0 0x0b
#define CUSTOM_1 0x2b

// An extension's instruction, whose registers point to its result and operands.
// A zero stands for the register x0.
#define INTRINSIC(opcode, funct3, funct7, rd, rs1, rs2)               \
  __asm__ volatile(".insn r %0, %1, %2, %z3, %z4, %z5"                \
                   :                                                  \
                   : "i"(opcode), "i"(funct3), "i"(funct7), "rJ"(rd), \
                     "rJ"(rs1), "rJ"(rs2)                             \
                   : "memory")

#define KECCAK_PERMUTE(state) INTRINSIC(CUSTOM_0, 4, 0, state, 0, 0)
#define KECCAK_ABSORB(state, from, bytes) \
  INTRINSIC(CUSTOM_0, 4, 1, state, from, bytes)

#define TERMINATE(code) __asm__ volatile(".insn i 0x0b, 0, x0, x0, " #code)

// The stream then holds the input's length, and its bytes padded to a word.
static inline void open_input(void) {
  __asm__ volatile(".insn i 0x0b, 3, x0, x0, 0");
}

// From an input, or from a hint.
static inline uint32_t read_word(void) {
  uint32_t word;
  __asm__ volatile(".insn i 0x0b, 1, %1, x0, 0" : "=m"(word) : "r"(&word));
  return word;
}

static inline void reveal(const uint32_t words[8]) {
  for (uint32_t i = 0; i < 8; i++) {
    __asm__ volatile(".insn i 0x0b, 2, %0, %1, 0"
                     :
                     : "r"(4 * i), "r"(words[i]));
  }
}

__asm__(".globl _start\n_start:\n  lla sp, stack_top\n  tail run");
