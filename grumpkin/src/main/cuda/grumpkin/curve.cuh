// Points of y^2 = x^3 - 17. The group's order is odd, so no point has y = 0.
#pragma once

#include "fields.cuh"
#include "inverse.cuh"

// (0, 0) is infinity.
struct Affine {
  Base x, y;

  static DEVICE Affine read(const Affine& stored, bool montgomery) {
    return {Base::read(stored.x.bits, montgomery), Base::read(stored.y.bits, montgomery)};
  }

  DEVICE Affine written(bool montgomery) const {
    return {{x.written(montgomery)}, {y.written(montgomery)}};
  }
  DEVICE bool is_infinity() const { return y.is_zero(); }
};

// Homogeneous, with z = 0 for infinity.
struct Projective {
  Base x, y, z;
};

// x^3 - 17 * z^3.
DEVICE Base right_side(const Base& x, const Base& z) {
  return Base::dot(x.squared(), x, z.squared(), -(z * Base::from_canonical({{17}})));
}

// The point (x / zz, y / zzz), where zz^3 = zzz^2. All zero is infinity. Adding an affine point to
// it takes 8 products and 2 squares, fewer than in any other coordinates without an inversion.
struct Sum {
  Base x, y, zz, zzz;

  static DEVICE Sum of(const Affine& point) {
    return point.is_infinity() ? Sum{} : Sum{point.x, point.y, Base::one(), Base::one()};
  }

  DEVICE bool is_infinity() const { return zz.is_zero(); }

  DEVICE Affine to_affine() const {
    Base inverse = inverse_of(zzz);
    return {x * (zz * inverse).squared(), y * inverse};
  }

  DEVICE void add(const Affine& point);
  DEVICE void add(const Sum& other);

 private:
  // Moves along the chord to a point over the same denominators, which differs by dx and dy.
  DEVICE void add_difference(const Base& dx, const Base& dy);
};

__device__ __noinline__ Sum doubled(Sum point, u32 times = 1) {
  for (; times > 0; times--) {
    Base u = point.y + point.y, uu = u.squared(), uuu = u * uu, shifted = point.x * uu;
    Base xx = point.x.squared(), slope = xx + xx + xx, x = slope.squared() - shifted - shifted;
    point = {x, Base::dot(slope, shifted - x, uuu, -point.y), point.zz * uu, point.zzz * uuu};
  }
  return point;
}

DEVICE void Sum::add_difference(const Base& dx, const Base& dy) {
  if (dx.is_zero()) {
    *this = dy.is_zero() ? doubled(*this) : Sum{};
    return;
  }
  Base square = dx.squared(), cube = dx * square, shifted = x * square;
  zz = zz * square;
  zzz = zzz * cube;
  x = dy.squared() - cube - shifted - shifted;
  y = Base::dot(dy, shifted - x, cube, -y);
}

DEVICE void Sum::add(const Affine& point) {
  if (point.is_infinity()) return;
  if (is_infinity()) {
    *this = of(point);
    return;
  }
  add_difference(point.x * zz - x, point.y * zzz - y);
}

DEVICE void Sum::add(const Sum& other) {
  if (other.is_infinity()) return;
  if (is_infinity()) {
    *this = other;
    return;
  }
  Base other_x = other.x * zz, other_y = other.y * zzz;
  *this = {x * other.zz, y * other.zzz, zz * other.zz, zzz * other.zzz};
  add_difference(other_x - x, other_y - y);
}
