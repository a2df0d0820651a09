// The points that an MSM adds up, in the order of their buckets.
//
// Canonical bases are not converted. Taken for Montgomery's form, their coordinates are
// (x * u^2, y * u^2) with u = 2^-128. One more factor of u on y, which is a quarter of a product,
// gives a point of the isomorphic curve y^2 = x^3 - 17 * u^6. The formulas for sums are the same
// there, so only the result has to be brought back.
#pragma once

#include "curve.cuh"
#include "msm.cuh"

DEVICE Base times_u(const Base& y) {
  Products sum;
#pragma unroll
  for (int i = 0; i < LIMBS; i++) sum.sums[0][i] = y.bits[i];
#pragma unroll
  for (int i = 0; i < LIMBS / 2; i++)
    sum.clear(i, Base::modulus(), Base::NEGATED_INVERSE, i + LIMBS);
  return {sum.from(LIMBS / 2)};
}

// The canonical coordinates of what a point of the isomorphic curve stands for.
DEVICE Affine brought_back(const Affine& point) {
  return {point.x, point.y * Base::from_canonical({{0, 0, 0, 0, 1}})};
}

struct Summands {
  const u32* entries;  // null if the points are in order themselves
  const Base* xs;
  const Base* ys;
  u32 stride;  // between two points, in coordinates
  u32 canonical;

  DEVICE u32 entry(u32 at) const { return entries ? entries[at] : at; }

  // No point of the curve has x = 0, so that marks infinity as well as y = 0 does.
  DEVICE Base x(u32 entry) const { return entry == NONE ? Base{} : xs[place(entry)]; }
  DEVICE Affine stored(u32 entry) const {
    return entry == NONE ? Affine{} : Affine{xs[place(entry)], ys[place(entry)]};
  }

  // Apart from `stored`, so that other work can come between a load and its use.
  DEVICE Affine meant(u32 entry, Affine stored) const {
    if (canonical) stored.y = times_u(stored.y);
    if (entry & NEGATIVE) stored.y = -stored.y;
    return stored;
  }

  DEVICE Affine point(u32 entry) const { return meant(entry, stored(entry)); }

  DEVICE u32 place(u32 entry) const { return (entry & ~NEGATIVE) * stride; }
};
