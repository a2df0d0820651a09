// The quartic extension. In a product, the work that depends on one factor alone is done on the
// second, so a factor that a loop does not change belongs there.
#pragma once

#include "field.cuh"

struct alignas(16) Ext {
  Fp c[4];

  static DEVICE Ext of(Fp base) { return {{base}}; }
  static DEVICE Ext one() { return of(Fp::constant(1)); }

  // From a vector that is stored as one plane for each coefficient.
  static DEVICE Ext gather(const Fp* planes, size_t length, size_t i) {
    return {{planes[i], planes[length + i], planes[2 * length + i], planes[3 * length + i]}};
  }

  DEVICE void scatter(Fp* planes, size_t length, size_t i) const {
#pragma unroll
    for (int k = 0; k < 4; k++) planes[k * length + i] = c[k];
  }
};

DEVICE Ext operator+(Ext a, Ext b) {
  return {{a.c[0] + b.c[0], a.c[1] + b.c[1], a.c[2] + b.c[2], a.c[3] + b.c[3]}};
}

DEVICE Ext operator-(Ext a, Ext b) {
  return {{a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2], a.c[3] - b.c[3]}};
}

DEVICE Ext operator-(Ext a) { return Ext{} - a; }
DEVICE Ext operator*(Fp a, Ext b) { return {{a * b.c[0], a * b.c[1], a * b.c[2], a * b.c[3]}}; }

DEVICE Ext extend(Fp a) { return Ext::of(a); }
DEVICE Ext extend(Ext a) { return a; }

DEVICE Fp times_w(Fp a) { return FIELD::W == 3 ? a + a + a : a * Fp::constant(FIELD::W); }

// A sum of products with one reduction at the end. It is settled before each addition, and not
// after: what a loop carries is then a product's pair of registers, which needs no copying.
struct LazyExt {
  LazyFp c[4];

  DEVICE LazyExt() {}
  DEVICE LazyExt(Ext start) : c{start.c[0], start.c[1], start.c[2], start.c[3]} {}

  // start + a * b
  template <class Value>
  DEVICE LazyExt(Ext start, Value a, Ext b) : LazyExt(start) {
    add_to_settled(a, b);
  }

  template <class Value>
  DEVICE LazyExt& add(Value a, Ext b) {
    settle();
    add_to_settled(a, b);
    return *this;
  }

  // Two terms for the price of one settling.
  DEVICE void add(Fp a0, Ext b0, Fp a1, Ext b1) { add(a0, b0).add_to_settled(a1, b1); }

  DEVICE Ext value() const { return {{c[0].value(), c[1].value(), c[2].value(), c[3].value()}}; }

 private:
  DEVICE void settle() {
#pragma unroll
    for (int k = 0; k < 4; k++) c[k].settle();
  }

  DEVICE void add_to_settled(Fp a, Ext b) {
#pragma unroll
    for (int k = 0; k < 4; k++) c[k].add(a, b.c[k]);
  }

  DEVICE void add_to_settled(Ext a, Ext b) {
    Fp w1 = times_w(b.c[1]), w2 = times_w(b.c[2]), w3 = times_w(b.c[3]);
    add_to_settled(a.c[0], b);
    add_to_settled(a.c[1], {{w3, b.c[0], b.c[1], b.c[2]}});
    add(a.c[2], {{w2, w3, b.c[0], b.c[1]}}, a.c[3], {{w1, w2, w3, b.c[0]}});
  }
};

DEVICE Ext operator*(Ext a, Ext b) { return LazyExt({}, a, b).value(); }

// The line through (0, low) and (1, high), at x.
template <class Value>
DEVICE Ext line_at(Value low, Value high, Ext x) {
  return LazyExt(extend(low), high - low, x).value();
}

template <class Value>
DEVICE Value line_at_two(Value low, Value high) {
  return high + (high - low);
}
