// Integers of 256 bits.
#pragma once

#include "carry.cuh"

constexpr int LIMBS = 8;

// The lowest limb is first.
struct alignas(16) Limbs {
  u32 at[LIMBS];

  __host__ __device__ constexpr u32& operator[](int i) { return at[i]; }
  __host__ __device__ constexpr u32 operator[](int i) const { return at[i]; }

  DEVICE bool is_zero() const {
    return (at[0] | at[1] | at[2] | at[3] | at[4] | at[5] | at[6] | at[7]) == 0;
  }

  // For fewer than 32 bits.
  DEVICE Limbs operator>>(u32 bits) const {
    Limbs shifted;
#pragma unroll
    for (int i = 0; i < LIMBS; i++)
      shifted[i] = __funnelshift_r(at[i], i + 1 < LIMBS ? at[i + 1] : 0, bits);
    return shifted;
  }
};

// Wraps around.
DEVICE Limbs operator+(Limbs a, const Limbs& b) {
  a[0] = add<OUT>(a[0], b[0]);
#pragma unroll
  for (int i = 1; i < LIMBS; i++) a[i] = add<THROUGH>(a[i], b[i]);
  return a;
}

// Wraps around, and leaves the borrow in the carry flag.
DEVICE Limbs operator-(Limbs a, const Limbs& b) {
  a[0] = subtract<OUT>(a[0], b[0]);
#pragma unroll
  for (int i = 1; i < LIMBS; i++) a[i] = subtract<THROUGH>(a[i], b[i]);
  return a;
}

// Of the subtraction just before.
DEVICE bool borrowed() { return subtract<IN>(0u, 0u) != 0; }

DEVICE bool operator<(const Limbs& a, const Limbs& b) {
  a - b;
  return borrowed();
}

DEVICE Limbs select(bool condition, Limbs if_true, const Limbs& if_false) {
#pragma unroll
  for (int i = 0; i < LIMBS; i++) if_true[i] = condition ? if_true[i] : if_false[i];
  return if_true;
}

// A sum of products of a limb and an integer. A wide multiply-add wants an aligned pair of
// registers, so products at even places and at odd ones go to two sums, each in one chain of
// carries. Every index is a constant once the loops are unrolled.
struct Products {
  u32 sums[2][2 * LIMBS + 1] = {};

  // Adds b * a[j] at `place + j`, for j = first, first + 2, ..., and carries as far as limb `top`.
  template <Carry FIRST = OUT>
  DEVICE void add_chain(int place, const Limbs& a, int first, u32 b, int top) {
    u32* sum = sums[(place + first) % 2];
#pragma unroll
    for (int j = 0; j < LIMBS; j++) {
      if (j < first || (j - first) % 2 != 0) continue;
      Halves<u32> pair = {sum[place + j], sum[place + j + 1]};
      pair = j == first ? multiply_add_wide<FIRST>(a[j], b, pair)
                        : multiply_add_wide<THROUGH>(a[j], b, pair);
      sum[place + j] = pair.low, sum[place + j + 1] = pair.high;
    }
#pragma unroll
    for (int k = 0; k < 2 * LIMBS + 1; k++) {
      if (first < LIMBS && k >= place + LIMBS + first % 2 && k <= top)
        sum[k] = add<THROUGH>(sum[k], 0u);
    }
  }

  // Adds b times the limbs of `a` from `first` on. The total must fit the limbs up to `top`.
  DEVICE void add_row(int place, const Limbs& a, u32 b, int top, int first = 0) {
    add_chain(place, a, first, b, top);
    add_chain(place, a, first + 1, b, top);
  }

  // A step of Montgomery's reduction: adds the multiple of the modulus that clears limb `place`.
  // The limbs below it are clear.
  DEVICE void clear(int place, const Limbs& modulus, u32 negated_inverse, int top) {
    u32& lowest = sums[place % 2][place];
    if (place == 0) {
      add_row(0, modulus, lowest * negated_inverse, top);
      return;
    }
    lowest = add<OUT>(lowest, sums[1 - place % 2][place]);
    u32 quotient = lowest * negated_inverse;
    add_chain<THROUGH>(place, modulus, 1, quotient, top);
    add_chain(place, modulus, 0, quotient, top);
  }

  DEVICE Limbs from(int place) const {
    Limbs even, odd;
#pragma unroll
    for (int i = 0; i < LIMBS; i++) even[i] = sums[0][place + i], odd[i] = sums[1][place + i];
    return even + odd;
  }
};

// Without the products of two limbs whose place is below `least`.
DEVICE Halves<Limbs> product(const Limbs& a, const Limbs& b, int least = 0) {
  Products rows;
#pragma unroll
  for (int i = 0; i < LIMBS; i++) rows.add_row(i, a, b[i], i + LIMBS, max(0, least - i));
  Halves<Limbs> whole = {rows.from(0)};
#pragma unroll
  for (int i = 0; i < LIMBS; i++)
    whole.high[i] = add<THROUGH>(rows.sums[0][LIMBS + i], rows.sums[1][LIMBS + i]);
  return whole;
}
