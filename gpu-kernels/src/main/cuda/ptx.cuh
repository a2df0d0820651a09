// Sequences that become one machine instruction. Written in C++, the optimiser splits them up.
#pragma once

#include <stdint.h>

#define KERNEL extern "C" __global__ void
#define DEVICE __device__ __forceinline__

using u32 = uint32_t;
using u64 = uint64_t;

// A 64-bit value in a pair of registers.
struct Wide {
  u32 low, high;
};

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

// min(x, x + offset), wrapping. One instruction from sm_90 on.
DEVICE u32 add_min(u32 x, u32 offset) {
  asm("{ .reg .u32 t; add.u32 t, %0, %1; min.u32 %0, t, %0; }" : "+r"(x) : "r"(offset));
  return x;
}
