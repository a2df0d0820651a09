// Rows of one table that a piece of a row program fills, with a thread for each.
#pragma once

#include "field.cuh"

struct SharedWords {
  const u64* words;
  u64 length;
};

struct RowRange {
  const u64* records;
  const SharedWords* shared;
  Fp* cells;
  u32 record_words, record_rows;
  u32 height, first_row, end_row;

  DEVICE u32 row() const { return first_row + blockIdx.x * blockDim.x + threadIdx.x; }

  // A padding row has none, and reads none.
  DEVICE const u64* record(u32 row) const {
    return records + size_t(row / record_rows) * record_words;
  }

  DEVICE Fp* cell(u32 row, u32 column) const { return cells + size_t(column) * height + row; }
};
