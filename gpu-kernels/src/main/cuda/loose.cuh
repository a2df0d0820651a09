// Montgomery products of loose values: signed words that stand for their residues. A hash is
// limited by how fast instructions issue, and a wide multiply holds that up for three cycles. So
// these products have one each, and are not corrected.
#pragma once
#include "field.cuh"

// Both primes are M * 2^24 + 1, so 2^-24 is -M.
constexpr u32 TOP_BYTE_OF_P = P >> 24;

// x / 2^32 + c, in (x.high - p, x.high + 2^23]. The addend is c * 2^8 modulo p, from 2^15 to p +
// 2^15. With bytes b3 b2 b1 b0 in the low word, that word over 2^32 is d / 2^8 - M * (b2 b1) for d
// = b3 - M * b0, and d / 2^8 is (d >> 8) - M * 2^16 * (its low byte).
DEVICE u32 loose_reduce(Wide x, u32 addend = P) {
  u32 d = dot_bytes(x.low, 1 << 24 | (256 - TOP_BYTE_OF_P), addend);
  return multiply_add_word(pick_bytes(x.low, d, 0xf421), 0u - TOP_BYTE_OF_P, x.high) + (d >> 8);
}

// In (-p, 2^30 + 2^23].
DEVICE u32 loose_square(u32 x) { return loose_reduce(multiply_add_signed(x, x, {})); }

// Adding p * 2^31 centres the result, which is within p / 2 + 2^23 of a * b / 2^32.
DEVICE u32 loose_product(u32 a, u32 b, u32 addend = P) {
  return loose_reduce(multiply_add_signed(a, b, {1u << 31, P >> 1}), addend);
}
