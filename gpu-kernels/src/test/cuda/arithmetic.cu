// Applies each arithmetic primitive to raw words, for ArithmeticTest. A case has 16 words in and
// 4 words out.
#include "poseidon2.cuh"
#include "sums.cuh"

using Operands = Run<u32, 16>;
using Result = Run<u32, 4>;

DEVICE Result result_of(u32 word) { return {{word}}; }
DEVICE Result result_of(Fp value) { return {{value.bits}}; }
DEVICE Result result_of(Wide value) { return {{value.low, value.high}}; }

DEVICE Result result_of(Ext value) {
  return {{value.c[0].bits, value.c[1].bits, value.c[2].bits, value.c[3].bits}};
}

DEVICE Ext ext_at(const Operands& x, int i) {
  return {{{x[4 * i]}, {x[4 * i + 1]}, {x[4 * i + 2]}, {x[4 * i + 3]}}};
}

DEVICE Result result_of(Result words) { return words; }

DEVICE Result layer_at(Operands x, int first) {
  external_layer(x.at);
  return {{x[first], x[first + 1], x[first + 2], x[first + 3]}};
}

#define PRIMITIVE(name, expression)                                       \
  KERNEL test_##name(const Operands* cases, u32 count, Result* results) { \
    if (grid_thread() >= count) return;                                   \
    Operands x = cases[grid_thread()];                                    \
    results[grid_thread()] = result_of(expression);                       \
  }

PRIMITIVE(multiply_add, multiply_add(x[0], x[1], {x[2], x[3]}))
PRIMITIVE(multiply_add_signed, multiply_add_signed(x[0], x[1], {x[2], x[3]}))
PRIMITIVE(add_min, add_min(x[0], x[1]))
PRIMITIVE(reduce, Fp::reduce({x[0], x[1]}))
PRIMITIVE(add, Fp{x[0]} + Fp{x[1]})
PRIMITIVE(subtract, Fp{x[0]} - Fp{x[1]})
PRIMITIVE(multiply, Fp{x[0]} * Fp{x[1]})
PRIMITIVE(halve, halve(Fp{x[0]}))
PRIMITIVE(loose_square, loose_square(x[0]))
PRIMITIVE(loose_product, loose_product(x[0], x[1], x[2]))
PRIMITIVE(external_layer, layer_at(x, 0))
PRIMITIVE(external_layer_end, layer_at(x, 12))
PRIMITIVE(extension_multiply_add, LazyExt(ext_at(x, 2)).add(ext_at(x, 0), ext_at(x, 1)).value())
