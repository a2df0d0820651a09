// BaseFold's work on vectors over the extension, which are stored as four planes.
#include "sums.cuh"

struct WeightedColumn {
  Ext weight;
  const Fp* cells;
};

KERNEL combine_columns(const WeightedColumn* __restrict__ columns, u32 width, u32 height,
                       Fp* vector) {
  u32 row = grid_thread();
  if (row >= height) return;
  LazyExt sum;
#pragma unroll 8
  for (u32 c = 0; c < width; c++) sum.add(columns[c].cells[row], columns[c].weight);
  sum.value().scatter(vector, height, row);
}

KERNEL evaluate_halves(const Fp* vector, u32 pairs, const Ext* eq, Mailbox mailbox) {
  LazyExt even, odd;
  for (u32 j = grid_thread(); j < pairs; j += grid_threads()) {
    even.add(Ext::gather(vector, 2 * pairs, 2 * j), eq[j]);
    odd.add(Ext::gather(vector, 2 * pairs, 2 * j + 1), eq[j]);
  }
  mailbox.add_and_publish(even.value(), odd.value());
}

KERNEL fold_coefficients(const Fp* vector, u32 pairs, Ext beta, Fp* folded) {
  u32 j = grid_thread();
  if (j >= pairs) return;
  Ext even = Ext::gather(vector, 2 * pairs, 2 * j), odd = Ext::gather(vector, 2 * pairs, 2 * j + 1);
  LazyExt(even, odd, beta).value().scatter(folded, pairs, j);
}

// Pair j holds the values at +-twiddles[j]. Between two powers of two, the inverse of a twiddle is
// minus the twiddle at the mirrored place.
KERNEL fold_codeword(const Fp* codeword, u32 pairs, Ext beta, Fp* folded, const Fp* twiddles) {
  u32 j = grid_thread();
  if (j >= pairs) return;
  Fp inverse = j == 0 ? Fp::constant(1) : -twiddles[j ^ ((1u << (31 - __clz(j))) - 1)];
  Ext a = Ext::gather(codeword, 2 * pairs, 2 * j), b = Ext::gather(codeword, 2 * pairs, 2 * j + 1);
  Ext twice = LazyExt(a + b, inverse * (a - b), beta).value();
  Ext{{halve(twice.c[0]), halve(twice.c[1]), halve(twice.c[2]), halve(twice.c[3])}}.scatter(
      folded, pairs, j);
}
