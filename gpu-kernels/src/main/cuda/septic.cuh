// The field F[z] / (z^7 - 3z - 5), in which SP1 sums the lookups that cross shards. It is one only
// where F is KoalaBear.
#pragma once

#include "field.cuh"

constexpr int SEPTIC_DEGREE = 7;

struct Septic {
  Fp c[SEPTIC_DEGREE];

  template <class Coefficient>
  static DEVICE Septic of(Coefficient coefficient) {
    Septic result;
#pragma unroll
    for (int k = 0; k < SEPTIC_DEGREE; k++) result.c[k] = coefficient(k);
    return result;
  }

  DEVICE bool is_zero() const {
    u32 bits = 0;
#pragma unroll
    for (int k = 0; k < SEPTIC_DEGREE; k++) bits |= c[k].bits;
    return bits == 0;
  }

  DEVICE Septic times_z() const {
    Fp thrice = c[6] * Fp::constant(3);
    return {{thrice + c[6] + c[6], c[0] + thrice, c[1], c[2], c[3], c[4], c[5]}};
  }
};

DEVICE Septic operator+(const Septic& a, const Septic& b) {
  return Septic::of([&](int k) { return a.c[k] + b.c[k]; });
}

DEVICE Septic operator-(const Septic& a, const Septic& b) {
  return Septic::of([&](int k) { return a.c[k] - b.c[k]; });
}

DEVICE Septic operator*(const Septic& a, Fp b) {
  return Septic::of([&](int k) { return a.c[k] * b; });
}

// The sum of a_i * image(i), where the images are asked for in order.
template <class Image>
DEVICE Septic combine_images(const Septic& a, Image image) {
  LazyFp sums[SEPTIC_DEGREE];
#pragma unroll
  for (int i = 0; i < SEPTIC_DEGREE; i++) {
    Septic row = image(i);
#pragma unroll
    for (int k = 0; k < SEPTIC_DEGREE; k++) {
      // From zero, three products need no settling.
      if (i > 1 && i % 2 != 0) sums[k].settle();
      sums[k].add(a.c[i], row.c[k]);
    }
  }
  return Septic::of([&](int k) { return sums[k].value(); });
}

DEVICE Septic operator*(const Septic& a, Septic b) {
  return combine_images(a, [&](int i) { return i == 0 ? b : b = b.times_z(); });
}

// The images of the basis under a -> a^(p^n), which are the powers of that of z. The compiler
// works them out, on canonical coefficients.
struct Frobenius {
  u32 images[SEPTIC_DEGREE][SEPTIC_DEGREE] = {{1}, {0, 1}};

  DEVICE constexpr explicit Frobenius(int n) {
    for (int i = 0; i < n; i++) {
      multiply(2, 0, 1);
      for (u32 bit = 1 << 29; bit > 0; bit >>= 1) {
        multiply(1, 1, 1);
        if (P & bit) multiply(1, 1, 2);
      }
    }
    for (int i = 2; i < SEPTIC_DEGREE; i++) multiply(i, i - 1, 1);
  }

  DEVICE constexpr void multiply(int target, int a, int b) {
    u64 product[2 * SEPTIC_DEGREE] = {};
    for (int i = 0; i < SEPTIC_DEGREE; i++) {
      for (int j = 0; j < SEPTIC_DEGREE; j++)
        product[i + j] += u64(images[a][i]) * images[b][j] % P;
    }
    for (int k = 0; k < SEPTIC_DEGREE; k++) {
      u64 threes = k > 0 ? product[SEPTIC_DEGREE + k - 1] : 0;
      images[target][k] = (product[k] + 5 * product[SEPTIC_DEGREE + k] + 3 * threes) % P;
    }
  }
};

template <int N>
DEVICE Septic conjugate(const Septic& a) {
  constexpr Frobenius map(N);
  return combine_images(
      a, [&](int i) { return Septic::of([&](int k) { return Fp::constant(map.images[i][k]); }); });
}

// a^(p + p^3 + p^5)
DEVICE Septic odd_conjugates(const Septic& a) {
  Septic factor = conjugate<1>(a), product = factor;
#pragma unroll 1
  for (int i = 0; i < 2; i++) {
    factor = conjugate<2>(factor);
    product = product * factor;
  }
  return product;
}

// The product a^r of all seven conjugates, with r = 1 + p + ... + p^6, and that of the six others.
struct Norm {
  Septic others;
  Fp value;

  DEVICE explicit Norm(const Septic& a)
      : others(odd_conjugates(a * conjugate<1>(a))), value((a * others).c[0]) {}

  // Zero has the inverse zero.
  DEVICE Septic inverse() const { return others * power(value, P - 2); }

  // Whether a is a square other than zero.
  DEVICE bool is_square() const { return power(value, P / 2).bits == Fp::constant(1).bits; }
};

// w = 1 / sqrt(a) of either sign, for a square, by Tonelli and Shanks's method with no branch. As
// p - 1 = 127 * 2^24, the order of the error w^2 * a divides 2^log. If it is no less, a root of
// unity of twice that order halves it.
DEVICE Fp inverse_root(Fp a) {
  Fp w = power(a, 127 / 2), unity = power(Fp::constant(3), 127);
#pragma unroll 1
  for (int log = 23; log > 0; log--, unity = unity * unity) {
    Fp sign = w * w * a;
    for (int i = 1; i < log; i++) sign = sign * sign;
    w = w * (sign.bits == Fp::constant(1).bits ? sign : unity);
  }
  return w;
}

// A root of a square is a^((r + 1) / 2) over that of its norm, and
// (r + 1) / 2 = 1 + (p + 1) / 2 * (p + p^3 + p^5).
DEVICE Septic root(const Septic& a, Fp norm) {
  Septic half_power = a;
#pragma unroll 1
  for (u32 bit = 1 << 28; bit > 0; bit >>= 1) {
    half_power = half_power * half_power;
    if ((P / 2 + 1) & bit) half_power = half_power * a;
  }
  return odd_conjugates(half_power) * a * inverse_root(norm);
}
