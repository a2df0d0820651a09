// Inversion by Bernstein and Yang's division steps, several times as fast as a power.
#pragma once

#include "residue.cuh"

// Some steps of the greatest common divisor of an odd f and any g. They depend on the lowest limbs
// alone, and take (f, g) to (u * f + v * g, q * f + r * g) / 2^STEPS.
struct DivisionSteps {
  static constexpr int STEPS = 30;

  int u = 1, v = 0, q = 0, r = 1;

  DEVICE DivisionSteps(u32 f, u32 g, int& twice_delta) {
#pragma unroll 6
    for (int step = 0; step < STEPS; step++) {
      bool odd = g & 1, swap = odd && twice_delta > 0;
      u32 old_f = f;
      int old_u = u, old_v = v;
      if (swap) f = g, u = q, v = r, twice_delta = -twice_delta;
      if (swap) old_f = -old_f, old_u = -old_u, old_v = -old_v;
      if (odd) g += old_f, q += old_u, r += old_v;
      g >>= 1, u *= 2, v *= 2, twice_delta += 2;
    }
  }

  // (s * a + t * b + m * c) / 2^STEPS in two's complement. |s| + |t| and m are at most 2^STEPS.
  static DEVICE Limbs combine(int s, const Limbs& a, int t, const Limbs& b, u32 m = 0,
                              const Limbs& c = {}) {
    auto limb = [](const Limbs& x, int i) { return i + 1 < LIMBS ? int64_t(x[i]) : int(x[i]); };
    Limbs low;
    int64_t sum = 0;
#pragma unroll
    for (int i = 0; i < LIMBS; i++) {
      sum += s * limb(a, i) + t * limb(b, i) + int64_t(u64(m) * c[i]);
      low[i] = u32(sum), sum >>= 32;
    }
    low = low >> STEPS;
    low[LIMBS - 1] |= u32(sum) << (32 - STEPS);
    return low;
  }

  // The same in a field.
  template <class Field>
  static DEVICE Field combine(int s, const Field& a, int t, const Field& b) {
    u32 m = (s * a.bits[0] + t * b.bits[0]) * Field::NEGATED_INVERSE % (1u << STEPS);
    Limbs sum = combine(s, a.bits, t, b.bits, m, Field::modulus());
    return Field::trim(sum + select(is_negative(sum), Field::modulus(), {}));
  }

  static DEVICE bool is_negative(const Limbs& x) { return x[LIMBS - 1] >> 31; }
};

// Zero for zero. Throughout, x's bits times (d, e) are R^2 times (f, g), and f ends as 1 or -1.
template <class Field>
__device__ __noinline__ Field inverse_of(Field x) {
  constexpr Limbs R_SQUARED = Field::R_SQUARED;
  Limbs f = Field::modulus(), g = x.bits;
  Field d = {}, e = {R_SQUARED};
  for (int twice_delta = 1; !g.is_zero();) {
    DivisionSteps steps(f[0], g[0], twice_delta);
    Limbs next_f = steps.combine(steps.u, f, steps.v, g);
    g = steps.combine(steps.q, f, steps.r, g), f = next_f;
    Field next_d = steps.combine(steps.u, d, steps.v, e);
    e = steps.combine(steps.q, d, steps.r, e), d = next_d;
  }
  return DivisionSteps::is_negative(f) ? -d : d;
}
