// Eq tables, and columns as multilinear polynomials.
#include "sums.cuh"

struct Point {
  Ext coordinates[32];
};

// The factors of eq(point, j) for bits `first` to `end` of j. Bit 0 has the last coordinate.
DEVICE Ext eq_factors(const Point& point, u32 dimension, u32 j, u32 first, u32 end) {
  Ext product = Ext::one();
  for (u32 bit = first; bit < min(end, dimension); bit++) {
    Ext z = point.coordinates[dimension - 1 - bit];
    product = product * (j >> bit & 1 ? z : Ext::one() - z);
  }
  return product;
}

constexpr u32 LOG_THREADS = 8, ENTRIES_PER_THREAD = 16;

// With k = step * t, table t = blockIdx.y is eq(the point without its last k coordinates, j) for
// j < capacity / 2^k. The capacity is a power of two, and table t starts at
// 2 * capacity - (2 * capacity >> t) + t.
// An entry is its thread's factor for the low bits times a factor that the block shares.
KERNEL eq_tables(const __grid_constant__ Point point, u32 dimension, u32 step, u32 capacity,
                 Ext* tables) {
  __shared__ Ext high[ENTRIES_PER_THREAD];
  u32 t = blockIdx.y, k = min(step * t, dimension), length = max(capacity >> k, 1u);
  u32 first = blockIdx.x * ENTRIES_PER_THREAD << LOG_THREADS;
  if (first >= length) return;
  if (threadIdx.x < ENTRIES_PER_THREAD) {
    u32 j = first + (threadIdx.x << LOG_THREADS);
    high[threadIdx.x] = eq_factors(point, dimension - k, j, LOG_THREADS, dimension);
  }
  Ext low = eq_factors(point, dimension - k, threadIdx.x, 0, LOG_THREADS);
  __syncthreads();
  Ext* table = tables + (2 * capacity - (2 * capacity >> t) + t);
  for (u32 i = 0; i < ENTRIES_PER_THREAD; i++) {
    u32 j = first + (i << LOG_THREADS) + threadIdx.x;
    if (j < length) table[j] = high[i] * low;
  }
}

// Some rows of up to four neighbouring columns, which share the loads of the eq table.
struct ColumnTile {
  static constexpr u32 COLUMNS = 4;

  const Fp* cells;
  u32 height;
  u32 columns;
  u32 first_row;
  u32 end_row;
  u32 first_output;
};

KERNEL evaluate_columns(const ColumnTile* tiles, const Ext* __restrict__ eq, u64* counters) {
  ColumnTile tile = tiles[blockIdx.x];
  LazyExt sums[ColumnTile::COLUMNS];
#pragma unroll 4
  for (u32 row = tile.first_row + threadIdx.x; row < tile.end_row; row += blockDim.x) {
    Ext weight = eq[row];
#pragma unroll
    for (u32 c = 0; c < ColumnTile::COLUMNS; c++) {
      sums[c].add(tile.cells[size_t(min(c, tile.columns - 1)) * tile.height + row], weight);
    }
  }
#pragma unroll
  for (u32 c = 0; c < ColumnTile::COLUMNS; c++) {
    if (c < tile.columns) add_warp(counters + 4 * (tile.first_output + c), sums[c].value());
  }
}
