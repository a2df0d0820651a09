// SP1's system calls, for the parts of the runtime.

#ifndef GUESTS_SYSTEM_CALL_H_
#define GUESTS_SYSTEM_CALL_H_

#include <stdint.h>

enum {
  kWrite = 0x02,
  kVerifyProof = 0x1b,
  kHintLength = 0xf0,
  kHintRead = 0xf1,
  kPoseidon2 = 0x00000133,
  kKeccakPermute = 0x00010109,
};

// Memory that nothing has touched, where input can land.
extern uint8_t input_area[];

static inline uint64_t system_call(uint64_t code, uint64_t first,
                                   uint64_t second, uint64_t third) {
  register uint64_t t0 __asm__("t0") = code;
  register uint64_t a0 __asm__("a0") = first;
  register uint64_t a1 __asm__("a1") = second;
  register uint64_t a2 __asm__("a2") = third;
  __asm__ volatile("ecall" : "+r"(t0) : "r"(a0), "r"(a1), "r"(a2) : "memory");
  return t0;
}

#endif  // GUESTS_SYSTEM_CALL_H_
