// Applies each primitive of carry.cuh in each mode, for CarryChainTest.
#include "carry.cuh"
#include "grumpkin/launch.cuh"

struct Case {
  u64 a, b, c_low, c_high, flag;
};

struct Result {
  u64 low, high, flag;
};

template <class Word>
DEVICE Result result_of(Word word) {
  return {word};
}

template <class Word>
DEVICE Result result_of(Halves<Word> halves) {
  return {halves.low, halves.high};
}

// The flag is set and read by operations of the chain's own kind, as it is in use.
struct CarryFlag {
  static DEVICE void set(u32 flag) { add<OUT>(~0u, flag); }
  static DEVICE u32 get() { return add<IN>(0u, 0u); }
};

struct BorrowFlag {
  static DEVICE void set(u32 flag) { subtract<OUT>(0u, flag); }
  static DEVICE u32 get() { return 0u - subtract<IN>(0u, 0u); }
};

// A case has a result for each mode, in the order of their values.
#define KERNEL_OF(name, bits)                                                  \
  KERNEL test_##name##_##bits(const Case* cases, u32 count, Result* results) { \
    if (thread_index() >= count) return;                                       \
    Case x = cases[thread_index()];                                            \
    Result* own = results + 4 * thread_index();                                \
    own[ALONE] = apply_##name<ALONE, u##bits>(x);                              \
    own[IN] = apply_##name<IN, u##bits>(x);                                    \
    own[OUT] = apply_##name<OUT, u##bits>(x);                                  \
    own[THROUGH] = apply_##name<THROUGH, u##bits>(x);                          \
  }

#define PRIMITIVE(name, Flag, ...)                                     \
  template <Carry CARRY, class Word>                                   \
  DEVICE Result apply_##name(const Case& x) {                          \
    [[maybe_unused]] Word a = x.a, b = x.b, c = x.c_low, d = x.c_high; \
    Flag::set(x.flag);                                                 \
    Result result = result_of(__VA_ARGS__);                            \
    result.flag = Flag::get();                                         \
    return result;                                                     \
  }                                                                    \
  KERNEL_OF(name, 32)                                                  \
  KERNEL_OF(name, 64)

PRIMITIVE(add, CarryFlag, add<CARRY>(a, b))
PRIMITIVE(subtract, BorrowFlag, subtract<CARRY>(a, b))
PRIMITIVE(multiply_low, CarryFlag, multiply_low(a, b))
PRIMITIVE(multiply_high, CarryFlag, multiply_high(a, b))
PRIMITIVE(multiply_wide, CarryFlag, multiply_wide(a, b))
PRIMITIVE(multiply_add_low, CarryFlag, multiply_add_low<CARRY>(a, b, c))
PRIMITIVE(multiply_add_high, CarryFlag, multiply_add_high<CARRY>(a, b, c))
PRIMITIVE(multiply_add_wide, CarryFlag, multiply_add_wide<CARRY>(a, b, Halves<Word>{c, d}))
PRIMITIVE(pack, CarryFlag, pack({u32(a), u32(b)}))
PRIMITIVE(unpack, CarryFlag, halves_of(a))
