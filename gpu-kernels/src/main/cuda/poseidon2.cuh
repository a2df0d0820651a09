// Poseidon2 of width 16: SP1's over KoalaBear, and OpenVM's over BabyBear. Round constants are
// stored less p, which puts the S-box's input in (-p, p) with one addition.
#pragma once

#include "field.cuh"

constexpr int WIDTH = 16;
constexpr int RATE = 8;
using State = Fp[WIDTH];
using Digest = Run<Fp, RATE>;

// Montgomery's product on (-p, p), which needs no correction.
DEVICE u32 multiply_signed(u32 a, u32 b) {
  Wide product = multiply_add_signed(a, b, {});
  return multiply_add_signed(product.low * FIELD::P_INVERSE, 0u - P, product).high;
}

// The constants, the S-box and the partial rounds of one field's permutation.
template <class Field>
struct Poseidon2;

// The internal layer is s_i <- 2^-32 * (sum + d_i * s_i). Dividing by 2^24 instead needs no wide
// multiply, because 2^-24 = -127, so each partial round leaves the state scaled by another 2^8. The
// host works the scales into the constants.
template <>
struct Poseidon2<KoalaBear> {
  u32 full[8][WIDTH];
  u32 partial[20];
  // Brings the cube of a scaled lane back to the scale of the others.
  Fp partial_rescale[20];
  Fp final_rescale;

  static DEVICE u32 s_box(u32 x) { return multiply_signed(multiply_signed(x, x), x); }

  // x * 2^(shift - 24), as a signed number. With x = high * 2^(24 - shift) + low it is
  // high - 127 * 2^shift * low, which is in (-p, high], so it may be computed modulo 2^32.
  static DEVICE u32 shifted(u64 x, int shift) {
    return u32(x >> (24 - shift)) * P - u32(x) * (127u << shift);
  }

  // Lane 0 enters and leaves below p + 2^13. The others are never reduced, since they stay below
  // 2p + 2^24, which is less than 2^32.
  DEVICE void partial_round(State& s, int round) const {
    u32 first =
        lift(multiply_signed(s_box(s[0].bits + partial[round]), partial_rescale[round].bits));
    u64 sum = first;
#pragma unroll
    for (int i = 1; i < WIDTH; i++) sum += s[i].bits;
    u32 scaled_sum = P + shifted(sum, 0);  // In (0, p + 2^12).
    s[0].bits = lift(scaled_sum + shifted(P - first, 1));
#pragma unroll
    for (int i = 1; i < WIDTH; i++)
      s[i].bits = scaled_sum + P + shifted(s[i].bits, i == WIDTH - 1 ? i : i - 1);
  }

  DEVICE void partial_rounds(State& s) const {
#pragma unroll 4
    for (int round = 0; round < 20; round++) partial_round(s, round);
#pragma unroll
    for (int i = 0; i < WIDTH; i++) s[i] = s[i] * final_rescale;
  }
};

// The internal layer is s_i <- sum + d_i * s_i, where each d_i is small or the inverse of a power
// of two.
template <>
struct Poseidon2<BabyBear> {
  u32 full[8][WIDTH];
  u32 partial[13];

  static DEVICE u32 s_box(u32 x) {
    u32 square = multiply_signed(x, x);
    return multiply_signed(multiply_signed(square, x), multiply_signed(square, square));
  }

  // 2^-27 is -15. So with x = high * 2^log + low, x / 2^log is high - 15 * 2^(27 - log) * low.
  static DEVICE Fp over(Fp x, int log) {
    return {lift((x.bits >> log) - (x.bits & ((1u << log) - 1)) * (15u << (27 - log)))};
  }

  DEVICE void partial_round(State& s, int round) const {
    Fp first = {lift(s_box(s[0].bits + partial[round]))}, others = s[1];
#pragma unroll
    for (int i = 2; i < WIDTH; i += 2) others = others + (s[i] + s[i + 1]);
    Fp sum = others + first;
    auto twice = [](Fp x) { return x + x; };
    s[0] = others - first;
    s[1] = sum + s[1];
    s[2] = sum + twice(s[2]);
    s[3] = sum + halve(s[3]);
    s[4] = sum + s[4] + twice(s[4]);
    s[5] = sum + twice(twice(s[5]));
    s[6] = sum - halve(s[6]);
    s[7] = sum - s[7] - twice(s[7]);
    s[8] = sum - twice(twice(s[8]));
    s[9] = sum + over(s[9], 8);
    s[10] = sum + over(s[10], 2);
    s[11] = sum + over(s[11], 3);
    s[12] = sum + over(s[12], 27);
    s[13] = sum - over(s[13], 8);
    s[14] = sum - over(s[14], 4);
    s[15] = sum - over(s[15], 27);
  }

  DEVICE void partial_rounds(State& s) const {
#pragma unroll 1
    for (int round = 0; round < 13; round++) partial_round(s, round);
  }
};

__constant__ Poseidon2<FIELD> poseidon2_constants;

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
    s[i].bits = lift(Poseidon2<FIELD>::s_box(s[i].bits + poseidon2_constants.full[round][i]));
  external_layer(s);
}

// The rounds stay in loops, so that the code fits the instruction cache.
DEVICE void permute(State& s) {
  external_layer(s);
#pragma unroll 1
  for (int round = 0; round < 4; round++) full_round(s, round);
  poseidon2_constants.partial_rounds(s);
#pragma unroll 1
  for (int round = 4; round < 8; round++) full_round(s, round);
}
