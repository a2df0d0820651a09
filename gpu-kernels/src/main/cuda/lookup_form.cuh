// A lookup's fractions, computed from the rows of its table.
#pragma once
#include "extension.cuh"

// Consecutive fractions of one lookup. Numerators are base elements on a table's rows only.
template <class Numerator, int COUNT>
struct Fractions {
  Numerator n[COUNT];
  Ext d[COUNT];

  DEVICE void pad(int i) { n[i] = {}, d[i] = Ext::one(); }

  static DEVICE Fractions padding() {
    Fractions all;
#pragma unroll
    for (int i = 0; i < COUNT; i++) all.pad(i);
    return all;
  }
};

struct Term {
  Ext weight;  // In a numerator, a base element.
  const Fp* column;
};

// A lookup's numerator and denominator as affine forms. The denominator's terms follow the
// numerator's, and their number is even.
struct LookupForm {
  Ext denominator_constant;
  const Term* terms;
  Fp numerator_constant;
  u32 numerator_terms;
  u32 denominator_terms;
  u32 height;
  u32 aligned;  // whether its columns start and end on 16-byte boundaries

  // On two or four rows, from a multiple of that number on.
  template <int COUNT>
  DEVICE Fractions<Fp, COUNT> on_rows(u32 row) const {
    if (row >= height) return Fractions<Fp, COUNT>::padding();
    if (aligned) {
      return evaluate<COUNT>([=](const Fp* column) { return Run<Fp, COUNT>::load(column + row); });
    }
    u32 last = height - 1;
    auto fractions = evaluate<COUNT>([=](const Fp* column) {
      Run<Fp, COUNT> rows;
#pragma unroll
      for (int i = 0; i < COUNT; i++) rows[i] = column[min(row + i, last)];
      return rows;
    });
#pragma unroll
    for (int i = 1; i < COUNT; i++) {
      if (row + i > last) fractions.pad(i);
    }
    return fractions;
  }

  template <int COUNT, class Rows>
  DEVICE Fractions<Fp, COUNT> evaluate(Rows rows_of) const {
    Fractions<Fp, COUNT> fractions;
    LazyExt denominators[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++)
      fractions.n[i] = numerator_constant, denominators[i] = denominator_constant;
    const Term* term = terms;
#pragma unroll 1
    for (u32 t = 0; t < numerator_terms; t++, term++) {
      auto rows = rows_of(term->column);
#pragma unroll
      for (int i = 0; i < COUNT; i++) fractions.n[i] = fractions.n[i] + rows[i] * term->weight.c[0];
    }
#pragma unroll 1
    for (u32 t = 0; t < denominator_terms; t += 2, term += 2) {
      auto first = rows_of(term[0].column), second = rows_of(term[1].column);
      Ext first_weight = term[0].weight, second_weight = term[1].weight;
#pragma unroll
      for (int i = 0; i < COUNT; i++)
        denominators[i].add(first[i], first_weight, second[i], second_weight);
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++) fractions.d[i] = denominators[i].value();
    return fractions;
  }
};
