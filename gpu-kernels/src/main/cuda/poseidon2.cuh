// Poseidon2 of width 16: SP1's over KoalaBear, and OpenVM's over BabyBear. Lanes are loose inside
// it. Poseidon2Constants.java stores each round constant as an addend of the `loose_reduce` before
// its round, or else less p, so that a lane in [0, p) stays within p of 0 when it is added.
#pragma once
#include "loose.cuh"

constexpr int WIDTH = 16;
constexpr int RATE = 8;

using State = Fp[WIDTH];
using Digest = Run<Fp, RATE>;
using LooseState = u32[WIDTH];

// The S-box and the partial rounds of one field's permutation. The latter take lanes in (-p, p),
// and end by adding the next full round's constants.
template <class Field>
struct FieldRounds;

// The internal layer is s_i <- 2^-32 * (sum + d_i * s_i). Dividing by 2^24 instead needs no wide
// multiply, so each partial round leaves the state scaled by another 2^8. The host works the scales
// into the constants.
template <>
struct FieldRounds<KoalaBear> {
  // The addend puts the next round's constant into lane 0. What it adds to the other lanes is
  // known, and the later addends allow for that.
  struct alignas(8) Partial {
    u32 rescale;  // within p / 2 of 0
    u32 addend;
  };

  Partial partial[20];
  Run<u32, WIDTH> final_addends;
  u32 final_rescale;
  u32 first_constant;

  static DEVICE u32 s_box(u32 x, u32 addend = P) {
    return loose_product(loose_square(x), x, addend);
  }

  // d_0 is -2, and each other d_i is two to this.
  static DEVICE constexpr int diagonal_shift(int lane) {
    return lane == WIDTH - 1 ? lane : lane - 1;
  }

  // x * 2^(shift - 24), as a signed number. With x = high * 2^(24 - shift) + low it is
  // high - 127 * 2^shift * low, which is in (-p, high], so it may be computed modulo 2^32.
  static DEVICE u32 shifted(u64 x, int shift) {
    return u32(x >> (24 - shift)) * P - u32(x) * (TOP_BYTE_OF_P << shift);
  }

  // Lane 0 is in (-p, p + 2^12). The others are unsigned, and stay below 2p + 2^24.
  static DEVICE void partial_round(LooseState& s, Partial constants) {
    u32 cube = lift(loose_product(s_box(s[0]), constants.rescale, constants.addend));
    u64 sum = 0;
#pragma unroll
    for (int i = 1; i < WIDTH; i++) sum += s[i];
    u32 others = shifted(sum, 0), total = P + lift(others + cube);
    s[0] = P + others - cube;
#pragma unroll
    for (int i = 1; i < WIDTH; i++)
      s[i] = multiply_add_word(s[i], 0u - (TOP_BYTE_OF_P << diagonal_shift(i)),
                               multiply_add_word(s[i] >> (24 - diagonal_shift(i)), P, total));
  }

  DEVICE void partial_rounds(LooseState& s) const {
    s[0] = lift(s[0]) + first_constant;
#pragma unroll
    for (int i = 1; i < WIDTH; i++) s[i] += P;
#pragma unroll 10
    for (int round = 0; round < 20; round++) partial_round(s, partial[round]);
    s[0] += P;
    Run<u32, WIDTH> addends = final_addends;
#pragma unroll
    for (int i = 0; i < WIDTH; i++)
      s[i] = loose_reduce(multiply_add(s[i], final_rescale, {}), addends[i]);
  }
};

// The internal layer is s_i <- sum + d_i * s_i, where each d_i is small or the inverse of a power
// of two.
template <>
struct FieldRounds<BabyBear> {
  u32 partial[13];
  u32 final_constants[WIDTH];

  static DEVICE u32 s_box(u32 x, u32 addend = P) {
    u32 square = loose_square(x);
    return loose_product(loose_product(square, x), loose_square(square), addend);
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

  DEVICE void partial_rounds(LooseState& loose) const {
    State s;
#pragma unroll
    for (int i = 0; i < WIDTH; i++) s[i] = {lift(loose[i])};
#pragma unroll 1
    for (int round = 0; round < 13; round++) partial_round(s, round);
#pragma unroll
    for (int i = 0; i < WIDTH; i++) loose[i] = s[i].bits + final_constants[i];
  }
};

// A full round's constants are added before the external layer that precedes it, so they have that
// layer's inverse applied.
struct Poseidon2 {
  Run<u32, WIDTH> first_constants;
  Run<u32, WIDTH> box_addends[8];
  FieldRounds<FIELD> rounds;
};

__constant__ Poseidon2 poseidon2_constants;

// For each lane of the external layer, a multiple of p that is within 0.92 p of it. The layer's
// rows sum to 35, and it is applied to the lanes' top bytes, four to a word. What the lower bytes
// add is in [0, 35 / M), and the scale of 1 / M is off by at most 0.28 in all.
DEVICE void estimate_quotients(const LooseState& s, LooseState& quotients) {
  constexpr int LOG_UNIT = 12, SCALE = (1 << LOG_UNIT) / TOP_BYTE_OF_P;
  constexpr int ROUNDING = (1 << LOG_UNIT) / 2 + 35 * SCALE / 2;
  int tops[4];
#pragma unroll
  for (int i = 0; i < WIDTH; i += 4) {
    tops[i / 4] =
        pick_bytes(pick_bytes(s[i], s[i + 1], 0x73), pick_bytes(s[i + 2], s[i + 3], 0x73), 0x5410);
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    int row = SCALE * u32(0x0101030201010302ull << 8 * i >> 32), sum = ROUNDING;
#pragma unroll
    for (int j = 0; j < 4; j++) sum = __dp4a(tops[j], row, sum);
#pragma unroll
    for (int j = 0; j < 4; j++) quotients[4 * j + i] = __dp4a(tops[j], row, sum) >> LOG_UNIT;
  }
}

// circ(2, 3, 1, 1) on each four lanes; then each lane gains the sum of its class modulo 4. The sums
// wrap, but less their quotients they are in (-p, p), so the words are right.
DEVICE void external_layer(LooseState& s) {
  LooseState quotients;
  estimate_quotients(s, quotients);
#pragma unroll
  for (int i = 0; i < WIDTH; i += 4) {
    u32 a = s[i], b = s[i + 1], c = s[i + 2], d = s[i + 3];
    u32 abc = add_three(c, a, b), all_b = add_three(d, abc, b), all_d = add_three(d, abc, d);
    s[i] = add_three(a, b, all_b);
    s[i + 1] = add_three(c, c, all_b);
    s[i + 2] = add_three(c, d, all_d);
    s[i + 3] = add_three(a, a, all_d);
  }
#pragma unroll
  for (int i = 0; i < 4; i++) {
    u32 sum = s[i] + s[i + 4] + s[i + 8] + s[i + 12];
#pragma unroll
    for (int j = i; j < WIDTH; j += 4) s[j] = multiply_add_word(quotients[j], 0u - P, s[j] + sum);
  }
}

DEVICE void s_boxes(LooseState& s, int round) {
  Run<u32, WIDTH> addends = poseidon2_constants.box_addends[round];
#pragma unroll
  for (int i = 0; i < WIDTH; i++) s[i] = FieldRounds<FIELD>::s_box(s[i], addends[i]);
}

// The rounds stay in loops, so that the code fits the instruction cache. The last layer is outside
// them, since most callers use half of it.
DEVICE void permute(State& state) {
  LooseState s;
  Run<u32, WIDTH> constants = poseidon2_constants.first_constants;
#pragma unroll
  for (int i = 0; i < WIDTH; i++) s[i] = state[i].bits + constants[i];
  external_layer(s);
#pragma unroll 1
  for (int round = 0; round < 4; round++) s_boxes(s, round), external_layer(s);
  poseidon2_constants.rounds.partial_rounds(s);
  s_boxes(s, 4);
#pragma unroll 1
  for (int round = 5; round < 8; round++) external_layer(s), s_boxes(s, round);
  external_layer(s);
#pragma unroll
  for (int i = 0; i < WIDTH; i++) state[i] = {lift(s[i])};
}
