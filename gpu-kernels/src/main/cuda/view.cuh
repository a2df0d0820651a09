// A column whose height is a power of two, read from some row on and around its end.
#pragma once

#include "field.cuh"

struct View {
  const Fp* cells;  // on a 16-byte boundary
  u32 last_row;
  u32 rotation;

  DEVICE Fp at(u32 row) const { return cells[(row + rotation) & last_row]; }

  template <int LANES>
  DEVICE Run<Fp, LANES> block(u32 index) const {
    if (rotation == 0) return Run<Fp, LANES>::load(cells + index * LANES);
    Run<Fp, LANES> lanes;
#pragma unroll
    for (u32 lane = 0; lane < LANES; lane++) lanes[lane] = at(index * LANES + lane);
    return lanes;
  }
};
