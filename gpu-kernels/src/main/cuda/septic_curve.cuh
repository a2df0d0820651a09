// The curve y^2 = x^3 + 45x + 41z^3. The pair (0, 0), which is not on it, stands for infinity.
#pragma once

#include "septic.cuh"

struct SepticPoint {
  Septic x, y;

  // The coefficients of x and then of y are in consecutive columns.
  static DEVICE SepticPoint load(const Fp* cell, size_t height) {
    return {Septic::of([&](int k) { return cell[k * height]; }),
            Septic::of([&](int k) { return cell[(SEPTIC_DEGREE + k) * height]; })};
  }

  DEVICE void store(Fp* cell, size_t height) const {
#pragma unroll
    for (int k = 0; k < SEPTIC_DEGREE; k++) {
      cell[k * height] = x.c[k];
      cell[(SEPTIC_DEGREE + k) * height] = y.c[k];
    }
  }

  DEVICE bool is_infinite() const { return x.is_zero() && y.is_zero(); }
};

DEVICE Septic square_of_y(const Septic& x) {
  Septic square = (x * x + Septic{{Fp::constant(45)}}) * x;
  square.c[3] = square.c[3] + Fp::constant(41);
  return square;
}

// Messages may repeat or cancel, so any two points may meet.
DEVICE SepticPoint operator+(const SepticPoint& a, const SepticPoint& b) {
  if (a.is_infinite()) return b;
  if (b.is_infinite()) return a;
  Septic rise = b.y - a.y, run = b.x - a.x;
  if (run.is_zero()) {
    if (!rise.is_zero()) return {};
    rise = a.x * a.x * Fp::constant(3) + Septic{{Fp::constant(45)}};
    run = a.y + a.y;
  }
  Septic slope = rise * Norm(run).inverse();
  Septic x = slope * slope - a.x - b.x;
  return {x, slope * (a.x - x) - a.y};
}
