// Applies each operation of both fields to raw limbs, for CurveFieldsTest.
#include "grumpkin/fields.cuh"
#include "grumpkin/inverse.cuh"
#include "grumpkin/launch.cuh"

#define KERNEL_OF(name, field, Type, ...)                                      \
  KERNEL test_##field##_##name(const Type* cases, u32 count, Limbs* results) { \
    using Field = Type;                                                        \
    if (thread_index() >= count) return;                                       \
    const Field* x = cases + 4 * thread_index();                               \
    [[maybe_unused]] Field a = x[0], b = x[1], c = x[2], d = x[3];             \
    results[thread_index()] = __VA_ARGS__;                                     \
  }

#define OPERATION(name, ...)               \
  KERNEL_OF(name, base, Base, __VA_ARGS__) \
  KERNEL_OF(name, scalar, Scalar, __VA_ARGS__)

OPERATION(add, (a + b).bits)
OPERATION(subtract, (a - b).bits)
OPERATION(negate, (-a).bits)
OPERATION(multiply, (a * b).bits)
OPERATION(canonical_product, Field::canonical_product(a.bits, b.bits))
OPERATION(square, a.squared().bits)
OPERATION(dot, Field::dot(a, b, c, d).bits)
OPERATION(inverse, inverse_of(a).bits)
OPERATION(from_canonical, Field::from_canonical(a.bits).bits)
OPERATION(canonical, a.canonical())
OPERATION(equal, Limbs{{a == b}})
OPERATION(below, Limbs{{a.bits < b.bits}})
