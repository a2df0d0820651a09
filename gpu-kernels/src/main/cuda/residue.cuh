// Prime fields of 254 bits, in Montgomery form with R = 2^256. A modulus is below R / 5.
#pragma once

#include "limbs.cuh"

// BN254's scalar field, which is Grumpkin's base field.
struct Bn254Modulus {
  static constexpr Limbs VALUE = {{0xf0000001, 0x43e1f593, 0x79b97091, 0x2833e848, 0x8181585d,
                                   0xb85045b6, 0xe131a029, 0x30644e72}};
};

// The quotient wraps around.
struct Division {
  Limbs quotient, remainder;
};

constexpr Limbs shifted_in(Limbs x, u32 bit) {
  for (int i = LIMBS - 1; i >= 0; i--) x[i] = x[i] << 1 | (i > 0 ? x[i - 1] >> 31 : bit);
  return x;
}

constexpr Division divide_power_of_two(int exponent, Limbs modulus) {
  Division result = {{}, {{1}}};
  for (; exponent > 0; exponent--) {
    Limbs twice = shifted_in(result.remainder, 0), less = {};
    u32 borrow = 0;
    for (int i = 0; i < LIMBS; i++) {
      u64 difference = u64(twice[i]) - modulus[i] - borrow;
      less[i] = u32(difference), borrow = difference >> 63;
    }
    result = {shifted_in(result.quotient, 1 - borrow), borrow ? twice : less};
  }
  return result;
}

// -1 / odd mod 2^32. Each of Newton's steps doubles the bits that are right.
constexpr u32 negated_inverse(u32 odd) {
  u32 inverse = 1;
  for (int step = 0; step < 5; step++) inverse *= 2 - odd * inverse;
  return 0u - inverse;
}

// The representative is always below the modulus.
template <class Modulus>
struct Residue {
  static constexpr Limbs R = divide_power_of_two(256, Modulus::VALUE).remainder;
  static constexpr Limbs R_SQUARED = divide_power_of_two(512, Modulus::VALUE).remainder;
  static constexpr Limbs RECIPROCAL = divide_power_of_two(509, Modulus::VALUE).quotient;
  static constexpr u32 NEGATED_INVERSE = negated_inverse(Modulus::VALUE[0]);

  Limbs bits;

  // Device code may read a constant of the host only while it is compiled.
  static DEVICE Limbs modulus() {
    constexpr Limbs value = Modulus::VALUE;
    return value;
  }

  static DEVICE Residue one() {
    constexpr Limbs value = R;
    return {value};
  }

  static DEVICE Residue from_canonical(const Limbs& x) {
    constexpr Limbs value = R_SQUARED;
    return Residue{value} * Residue{x};
  }

  static DEVICE Residue read(const Limbs& x, bool montgomery) {
    return montgomery ? Residue{x} : from_canonical(x);
  }

  DEVICE Limbs canonical() const {
    return reduce([&](Products& sum, int i) {
             if (i == 0) sum.add_row(0, bits, 1, LIMBS);
           })
        .bits;
  }

  DEVICE Limbs written(bool montgomery) const { return montgomery ? bits : canonical(); }

  // From below twice the modulus.
  static DEVICE Residue trim(const Limbs& x) {
    Limbs less = x - modulus();
    return {select(borrowed(), x, less)};
  }

  // The sum of the rows over R, which must come to less than the modulus. Row i reaches no limb
  // above i + 8, and starts at limb i or later.
  template <class AddRow>
  static DEVICE Residue reduce(AddRow add_row) {
    Products sum;
#pragma unroll
    for (int i = 0; i < LIMBS; i++) {
      add_row(sum, i);
      sum.clear(i, modulus(), NEGATED_INVERSE, i + LIMBS);
    }
    return trim(sum.from(LIMBS));
  }

  DEVICE bool is_zero() const { return bits.is_zero(); }
  DEVICE bool operator==(const Residue& b) const { return (bits - b.bits).is_zero(); }
  DEVICE Residue operator+(const Residue& b) const { return trim(bits + b.bits); }
  DEVICE Residue operator-() const { return Residue{} - *this; }

  DEVICE Residue operator-(const Residue& b) const {
    Limbs difference = bits - b.bits;
    return {difference + select(borrowed(), modulus(), {})};
  }

  DEVICE Residue operator*(const Residue& b) const {
    return reduce([&](Products& sum, int i) { sum.add_row(i, bits, b.bits[i], i + LIMBS); });
  }

  // Row i is limb i times itself and twice the limbs above it: 36 products in place of 64.
  DEVICE Residue squared() const {
    Limbs twice = bits + bits;
    return reduce([&](Products& sum, int i) {
      Limbs row = twice;
      row[i] = bits[i];
      if (i + 1 < LIMBS) row[i + 1] &= ~1u;
      sum.add_row(i, row, bits[i], i + LIMBS, i);
    });
  }

  // a * b + c * d, with one reduction.
  static DEVICE Residue dot(const Residue& a, const Residue& b, const Residue& c,
                            const Residue& d) {
    return reduce([&](Products& sum, int i) {
      sum.add_row(i, a.bits, b.bits[i], i + LIMBS);
      sum.add_row(i, c.bits, d.bits[i], i + LIMBS);
    });
  }

  // Of canonical values, by Barrett's reduction: half the work of going through Montgomery's form.
  // Before it is rounded down, the quotient is short by less than 0.34 for the product's 252 low
  // bits, 0.3 for RECIPROCAL's fraction and 2^-30 for the places below 6. So one trim suffices.
  static DEVICE Limbs canonical_product(const Limbs& a, const Limbs& b) {
    constexpr Limbs reciprocal = RECIPROCAL;
    Halves<Limbs> whole = product(a, b);
    Limbs leading;
#pragma unroll
    for (int i = 0; i < LIMBS; i++)
      leading[i] =
          __funnelshift_l(i > 0 ? whole.high[i - 1] : whole.low[LIMBS - 1], whole.high[i], 4);
    Limbs quotient = product(leading, reciprocal, 6).high >> 1;
    return trim(whole.low - product(quotient, modulus()).low).bits;
  }

  __device__ __noinline__ Residue power(Limbs exponent) const {
    Residue result = one(), square = *this;
    for (; !exponent.is_zero(); exponent = exponent >> 1, square = square.squared()) {
      if (exponent[0] & 1) result = result * square;
    }
    return result;
  }
};
