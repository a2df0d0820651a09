// PTX's arithmetic with the carry flag, on words of 32 and of 64 bits.
//
// The flag is no operand, so every statement is volatile to keep their order, and nothing that sets
// it may come between two links of a chain. In a subtraction it is the borrow.
#pragma once

#include "ptx.cuh"

// Whether an operation adds the flag, and whether it sets it.
enum Carry { ALONE = 0, IN = 1, OUT = 2, THROUGH = IN | OUT };

// Returns the result of the form of an instruction that CARRY asks for.
#define RETURN_WITH_CARRY(Word, constraint, name, half, rest, ...)                             \
  Word result;                                                                                 \
  if (CARRY == ALONE) asm volatile(name half rest : "=" constraint(result) : __VA_ARGS__);     \
  if (CARRY == IN) asm volatile(name "c" half rest : "=" constraint(result) : __VA_ARGS__);    \
  if (CARRY == OUT) asm volatile(name half ".cc" rest : "=" constraint(result) : __VA_ARGS__); \
  if (CARRY == THROUGH)                                                                        \
    asm volatile(name "c" half ".cc" rest : "=" constraint(result) : __VA_ARGS__);             \
  return result

#define PRIMITIVES(Word, type, in)                                                           \
  template <Carry CARRY>                                                                     \
  DEVICE Word add(Word a, Word b) {                                                          \
    RETURN_WITH_CARRY(Word, in, "add", "", type " %0, %1, %2;", in(a), in(b));               \
  }                                                                                          \
  template <Carry CARRY>                                                                     \
  DEVICE Word subtract(Word a, Word b) {                                                     \
    RETURN_WITH_CARRY(Word, in, "sub", "", type " %0, %1, %2;", in(a), in(b));               \
  }                                                                                          \
  template <Carry CARRY>                                                                     \
  DEVICE Word multiply_add_low(Word a, Word b, Word c) {                                     \
    RETURN_WITH_CARRY(Word, in, "mad", ".lo", type " %0, %1, %2, %3;", in(a), in(b), in(c)); \
  }                                                                                          \
  template <Carry CARRY>                                                                     \
  DEVICE Word multiply_add_high(Word a, Word b, Word c) {                                    \
    RETURN_WITH_CARRY(Word, in, "mad", ".hi", type " %0, %1, %2, %3;", in(a), in(b), in(c)); \
  }

PRIMITIVES(u32, ".u32", "r")
PRIMITIVES(u64, ".u64", "l")

#undef PRIMITIVES
#undef RETURN_WITH_CARRY

template <class Word>
DEVICE Word multiply_low(Word a, Word b) {
  return a * b;
}

DEVICE u32 multiply_high(u32 a, u32 b) { return __umulhi(a, b); }
DEVICE u64 multiply_high(u64 a, u64 b) { return __umul64hi(a, b); }

template <class Word>
DEVICE Halves<Word> multiply_wide(Word a, Word b) {
  return {multiply_low(a, b), multiply_high(a, b)};
}

// a * b + c over two words. It always changes the flag. In 32 bits it is one machine instruction.
template <Carry CARRY, class Word>
DEVICE Halves<Word> multiply_add_wide(Word a, Word b, Halves<Word> c) {
  Word low = multiply_add_low<Carry(CARRY | OUT)>(a, b, c.low);
  return {low, multiply_add_high<Carry(CARRY | IN)>(a, b, c.high)};
}
