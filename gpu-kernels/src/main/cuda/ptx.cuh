// Sequences that become one machine instruction. Written in C++, the optimiser splits them up.
#pragma once

#include <stdint.h>

#define KERNEL extern "C" __global__ void
#define DEVICE __device__ __forceinline__

using u32 = uint32_t;
using u64 = uint64_t;

template <class Word>
struct Halves {
  Word low, high;
};

// A 64-bit value in a pair of registers.
using Wide = Halves<u32>;

DEVICE u64 pack(Halves<u32> halves) {
  u64 word;
  asm("mov.b64 %0, {%1, %2};" : "=l"(word) : "r"(halves.low), "r"(halves.high));
  return word;
}

DEVICE Halves<u32> halves_of(u64 word) {
  Halves<u32> halves;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(halves.low), "=r"(halves.high) : "l"(word));
  return halves;
}

// a * b + c
DEVICE Wide multiply_add(u32 a, u32 b, Wide c) {
  Wide r;
  asm("mad.lo.cc.u32 %0, %2, %3, %4; madc.hi.u32 %1, %2, %3, %5;"
      : "=r"(r.low), "=r"(r.high)
      : "r"(a), "r"(b), "r"(c.low), "r"(c.high));
  return r;
}

// The same, in two's complement.
DEVICE Wide multiply_add_signed(u32 a, u32 b, Wide c) {
  Wide r;
  asm("mad.lo.cc.s32 %0, %2, %3, %4; madc.hi.s32 %1, %2, %3, %5;"
      : "=r"(r.low), "=r"(r.high)
      : "r"(a), "r"(b), "r"(c.low), "r"(c.high));
  return r;
}

// a * b + c in one word
DEVICE u32 multiply_add_word(u32 a, u32 b, u32 c) {
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
  return c;
}

DEVICE u32 add_three(u32 a, u32 b, u32 c) {
  asm("{ .reg .u32 t; add.u32 t, %1, %2; add.u32 %0, t, %0; }" : "+r"(c) : "r"(a), "r"(b));
  return c;
}

// c, plus the products of a's four bytes with b's, which are signed.
DEVICE u32 dot_bytes(u32 a, u32 b, u32 c) {
  asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
  return c;
}

// Each digit of `selectors` picks one of a's and b's eight bytes, or with 8 added that byte's sign.
DEVICE u32 pick_bytes(u32 a, u32 b, u32 selectors) {
  asm("prmt.b32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(selectors));
  return a;
}

// min(x, x + offset), wrapping. One instruction from sm_90 on.
DEVICE u32 add_min(u32 x, u32 offset) {
  asm("{ .reg .u32 t; add.u32 t, %0, %1; min.u32 %0, t, %0; }" : "+r"(x) : "r"(offset));
  return x;
}
