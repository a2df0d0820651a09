// The tables from whose lookups others are derived, and quadratic forms in their columns.
#pragma once

#include "field.cuh"

// Weights and constants are canonical, so their products with cells reduce to canonical values.
struct RowTerm {
  u32 column;
  // A second column, or negative as an int if the term is linear.
  u32 factor;
  u32 weight;
};

struct RowForm {
  u32 constant, first_term, end_term;
};

// One launch serves all senders, and each has a range of its blocks.
struct Sender {
  const Fp* cells;
  u32 height;
  u32 first_lookup, lookups;
  u32 first_block, end_block;

  static DEVICE Sender of_block(const Sender* senders) {
    while (blockIdx.x >= senders->end_block) senders++;
    return *senders;
  }

  // The canonical values on N rows, whose loads overlap.
  template <int N>
  DEVICE Run<u32, N> evaluate(RowForm form, const RowTerm* terms, Run<u32, N> rows) const {
    LazyFp sums[N];
#pragma unroll
    for (int i = 0; i < N; i++) sums[i] = Fp{form.constant};
    for (u32 t = form.first_term; t < form.end_term; t++) {
      RowTerm term = terms[t];
      const Fp* column = cells + size_t(term.column) * height;
      Run<Fp, N> products;
#pragma unroll
      for (int i = 0; i < N; i++) products[i] = column[rows[i]];
      if (int second = term.factor; second >= 0) {
        const Fp* factor = cells + size_t(second) * height;
#pragma unroll
        for (int i = 0; i < N; i++) products[i] = products[i] * factor[rows[i]];
      }
#pragma unroll
      for (int i = 0; i < N; i++) {
        sums[i].settle();
        sums[i].add({term.weight}, products[i]);
      }
    }
    Run<u32, N> values;
#pragma unroll
    for (int i = 0; i < N; i++) values[i] = sums[i].value().bits;
    return values;
  }
};
