// Work on vectors of points, with a thread for each.
#include "curve.cuh"
#include "launch.cuh"

// Affine points have 2 coordinates, and projective ones 3.
KERNEL check_points(const Limbs* points, u64 count, u32 coordinates, u32 montgomery,
                    unsigned long long* least) {
  u64 i = thread_index();
  if (i >= count) return;
  const Limbs* stored = points + i * coordinates;
  bool valid = true;
  for (u32 k = 0; k < coordinates; k++) valid &= Limbs(stored[k]) < Base::modulus();
  Base x = Base::read(stored[0], montgomery), y = Base::read(stored[1], montgomery);
  Base z = coordinates == 3 ? Base::read(stored[2], montgomery) : Base::one();
  valid &= y.is_zero() ? coordinates == 2 && x.is_zero() : y.squared() * z == right_side(x, z);
  if (!valid) atomicMin(least, i);
}

// Canonical coordinates, taken for Montgomery's, are those of the same projective point.
KERNEL to_affine(const Projective* points, u64 count, Affine* results) {
  u64 i = thread_index();
  if (i >= count) return;
  Projective point = points[i];
  Base inverse = inverse_of(point.z);
  results[i] = Affine{point.x * inverse, point.y * inverse}.written(false);
}

KERNEL equal_points(const Projective* left, const Projective* right, u64 count, bool* results) {
  u64 i = thread_index();
  if (i >= count) return;
  Projective a = left[i], b = right[i];
  results[i] = a.x * b.z == b.x * a.z && a.y * b.z == b.y * a.z;
}

// Point i is start + i * step, of which both are canonical.
KERNEL generate_points(Affine start, Affine step, u64 count, u32 coordinates, Limbs* points) {
  u64 i = thread_index();
  if (i >= count) return;
  start = Affine::read(start, false), step = Affine::read(step, false);
  Sum sum = {};
  for (int bit = 63 - __clzll(count); bit >= -1; bit--) {
    if (bit >= 0) sum = doubled(sum);
    if (bit < 0 || (i >> bit & 1)) sum.add(bit < 0 ? start : step);
  }
  Affine point = sum.to_affine();
  Limbs* stored = points + i * coordinates;
  if (coordinates == 3) {
    stored[2] = point.y.canonical();
    point = {point.x * point.y, point.is_infinity() ? Base::one() : point.y.squared()};
  }
  stored[0] = point.x.canonical(), stored[1] = point.y.canonical();
}

// Each block is the one before times 2^shift.
KERNEL precompute(const Affine* bases, u64 count, u32 montgomery, u32 blocks, u32 shift,
                  Affine* results) {
  u64 i = thread_index();
  if (i >= count) return;
  Affine point = Affine::read(bases[i], montgomery);
  for (u32 block = 0; block < blocks; block++) {
    if (block > 0) point = doubled(Sum::of(point), shift).to_affine();
    results[block * count + i] = point.written(montgomery);
  }
}
