// SP1's Poseidon2 over KoalaBear.
//
// The internal layer is s_i <- 2^-32 * (sum + d_i * s_i). Dividing by 2^24 instead needs no wide
// multiply, because 2^-24 = -127, so each partial round leaves the state scaled by another 2^8. The
// host works the scales into the constants.
#pragma once

#include "field.cuh"

static_assert(P == 127 * (1u << 24) + 1);

constexpr int WIDTH = 16;
constexpr int RATE = 8;

using State = Fp[WIDTH];
using Digest = Run<Fp, RATE>;

// Round constants are stored less p, which puts the S-box's input in (-p, p) with one addition.
struct Poseidon2Constants {
  u32 full[8][WIDTH];
  u32 partial[20];
  // Brings the cube of a scaled lane back to the scale of the others.
  Fp partial_rescale[20];
  Fp final_rescale;
};

__constant__ Poseidon2Constants poseidon2_constants;

// Montgomery's product on (-p, p), which needs no correction.
DEVICE u32 multiply_signed(u32 a, u32 b) {
  Wide product = multiply_add_signed(a, b, {});
  return multiply_add_signed(product.low * FIELD::P_INVERSE, 0u - P, product).high;
}

DEVICE u32 cube(u32 x) { return multiply_signed(multiply_signed(x, x), x); }

// addend + x * 2^(shift - 24), for addend < p. The result is below p + x / 2^(24 - shift).
// With x = high * 2^(24 - shift) + low it is addend + high - 127 * 2^shift * low, which is in
// (-p, p + high), so it may be computed modulo 2^32.
DEVICE u32 add_shifted(u32 addend, u32 high, u32 x, int shift) {
  return lift(addend + high * P - x * (127u << shift));
}

DEVICE void external_layer(State& s) {
#pragma unroll
  for (int i = 0; i < WIDTH; i += 4) {
    Fp a = s[i], b = s[i + 1], c = s[i + 2], d = s[i + 3];
    Fp ab = a + b, cd = c + d, all = ab + cd, all_b = all + b, all_d = all + d;
    s[i] = all_b + ab;
    s[i + 1] = all_b + (c + c);
    s[i + 2] = all_d + cd;
    s[i + 3] = all_d + (a + a);
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    Fp sum = (s[i] + s[i + 4]) + (s[i + 8] + s[i + 12]);
#pragma unroll
    for (int j = i; j < WIDTH; j += 4) s[j] = s[j] + sum;
  }
}

DEVICE void full_round(State& s, int round) {
#pragma unroll
  for (int i = 0; i < WIDTH; i++)
    s[i].bits = lift(cube(s[i].bits + poseidon2_constants.full[round][i]));
  external_layer(s);
}

// Lanes 1 to 15 enter and leave below p + 2^23, so any two of them add up within 32 bits.
DEVICE void partial_round(State& s, int round) {
  u32 first = lift(multiply_signed(cube(s[0].bits + poseidon2_constants.partial[round]),
                                   poseidon2_constants.partial_rescale[round].bits));
  u64 sum = first + s[1].bits;
#pragma unroll
  for (int i = 2; i < WIDTH; i += 2) sum += s[i].bits + s[i + 1].bits;
  u32 scaled_sum = trim(add_shifted(0, u32(sum >> 24), u32(sum), 0));
  u32 negated = P - first;
  s[0].bits = trim(add_shifted(scaled_sum, negated >> 23, negated, 1));
#pragma unroll
  for (int i = 1; i < WIDTH; i++) {
    int shift = i == WIDTH - 1 ? i : i - 1;
    s[i].bits = add_shifted(scaled_sum, s[i].bits >> (24 - shift), s[i].bits, shift);
  }
}

// The rounds stay in loops, so that the code fits the instruction cache.
DEVICE void permute(State& s) {
  external_layer(s);
#pragma unroll 1
  for (int round = 0; round < 4; round++) full_round(s, round);
#pragma unroll 4
  for (int round = 0; round < 20; round++) partial_round(s, round);
#pragma unroll
  for (int i = 0; i < WIDTH; i++) s[i] = s[i] * poseidon2_constants.final_rescale;
#pragma unroll 1
  for (int round = 4; round < 8; round++) full_round(s, round);
}
