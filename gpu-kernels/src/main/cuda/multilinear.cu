// Eq tables, and columns as multilinear polynomials.
#include "sums.cuh"

struct Point {
  Ext coordinates[32];
};

// Table k = blockIdx.y is eq(the point without its last k coordinates, j) for j < capacity / 2^k.
// The capacity is a power of two, and table k starts at 2 * capacity - (2 * capacity >> k) + k.
KERNEL eq_tables(const __grid_constant__ Point point, u32 dimension, u32 capacity, Ext* tables) {
  u32 k = blockIdx.y, j = grid_thread();
  if (j >= max(capacity >> k, 1u)) return;
  Ext product = Ext::one();
  for (u32 bit = 0; bit < dimension - k; bit++) {
    Ext z = point.coordinates[dimension - k - 1 - bit];
    product = product * (j >> bit & 1 ? z : Ext::one() - z);
  }
  tables[2 * capacity - (2 * capacity >> k) + k + j] = product;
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
