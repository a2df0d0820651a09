// Where a chip's columns are in one round of the zerocheck: base elements in the first round, and
// extension elements after it.
#pragma once

#include "extension.cuh"

struct ChipLayout {
  void* main;
  void* preprocessed;
  // The weights of its constraints, then those of its columns.
  const Ext* weights;
  u32 constraints;
  u32 main_width;
  u32 height;
  u32 stride;

  DEVICE u32 pairs() const { return (height + 1) / 2; }

  template <class Value>
  DEVICE Value* column(u32 index) const {
    return index < main_width
               ? static_cast<Value*>(main) + size_t(index) * stride
               : static_cast<Value*>(preprocessed) + size_t(index - main_width) * stride;
  }

  // Rows past the height are zero.
  template <class Value>
  DEVICE Run<Value, 2> pair(u32 index, u32 j) const {
    const Value* rows = column<Value>(index) + 2 * j;
    return {{2 * j < height ? rows[0] : Value{}, 2 * j + 1 < height ? rows[1] : Value{}}};
  }
};
