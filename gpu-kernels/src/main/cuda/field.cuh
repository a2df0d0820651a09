// A 31-bit prime field in Montgomery form, R = 2^32. The build chooses it with -DFIELD.
#pragma once

#include "ptx.cuh"

struct KoalaBear {
  static constexpr u32 P = 0x7f000001;
  static constexpr u32 P_INVERSE = 0x81000001;  // mod 2^32
  static constexpr u32 W = 3;                   // The extension is X^4 = W.
};

struct BabyBear {
  static constexpr u32 P = 0x78000001;
  static constexpr u32 P_INVERSE = 0x88000001;
  static constexpr u32 W = 11;
};

constexpr u32 P = FIELD::P;

// From [0, 2p) to [0, p). A difference that is negative wraps and loses the comparison.
DEVICE u32 trim(u32 x) { return add_min(x, 0u - P); }

// From (-p, p) to [0, p).
DEVICE u32 lift(u32 x) { return add_min(x, P); }

// The representative is always below p.
struct Fp {
  u32 bits;

  static DEVICE constexpr Fp constant(u32 canonical) { return {u32((u64(canonical) << 32) % P)}; }

  // x / R, for x < p * 2^32. It is below 2p, and below p if x is.
  static DEVICE u32 almost_reduce(Wide x) {
    u32 quotient = x.low * (0u - FIELD::P_INVERSE);
    return multiply_add(quotient, P, x).high;
  }

  static DEVICE Fp reduce(Wide x) { return {trim(almost_reduce(x))}; }

  static DEVICE Fp from_canonical(u32 x) {
    return reduce(multiply_add(x, constant(constant(1).bits).bits, {}));
  }

  DEVICE u32 canonical() const { return reduce({bits, 0}).bits; }
};

DEVICE Fp operator+(Fp a, Fp b) { return {trim(a.bits + b.bits)}; }
DEVICE Fp operator-(Fp a, Fp b) { return {lift(a.bits - b.bits)}; }
DEVICE Fp operator-(Fp a) { return Fp{} - a; }
DEVICE Fp operator*(Fp a, Fp b) { return Fp::reduce(multiply_add(a.bits, b.bits, {})); }

DEVICE Fp halve(Fp a) { return {(a.bits + (a.bits & 1) * P) >> 1}; }

DEVICE Fp power(Fp base, u32 exponent) {
  Fp result = Fp::constant(1);
  for (; exponent != 0; exponent >>= 1, base = base * base) {
    if (exponent & 1) result = result * base;
  }
  return result;
}

// A sum of products with one reduction at the end. It starts below p * 2^32, and `settle` brings it
// back there. Two products may be added in between, since p * 2^32 + 2p^2 < 2^64.
struct LazyFp {
  u64 sum;

  DEVICE LazyFp() : sum(0) {}
  DEVICE LazyFp(Fp start) : sum(pack({0, start.bits})) {}

  DEVICE void add(Fp a, Fp b) { sum = pack(multiply_add(a.bits, b.bits, halves_of(sum))); }
  DEVICE void settle() { sum = pack(settled()); }
  DEVICE Fp value() const { return Fp::reduce(settled()); }

 private:
  DEVICE Wide settled() const { return {halves_of(sum).low, trim(halves_of(sum).high)}; }
};

// N consecutive values, moved with the widest accesses that their alignment allows.
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Run {
  T at[N];

  static DEVICE Run load(const T* source) { return *reinterpret_cast<const Run*>(source); }
  DEVICE void store(T* target) const { *reinterpret_cast<Run*>(target) = *this; }
  DEVICE T& operator[](int i) { return at[i]; }
  DEVICE const T& operator[](int i) const { return at[i]; }
};
