// Work on vectors of field elements, with a thread for each.
#include "fields.cuh"
#include "launch.cuh"

template <class Field>
DEVICE void convert(const Limbs* from, u64 count, u32 to_montgomery, Limbs* to) {
  u64 i = thread_index();
  if (i < count) to[i] = Field::read(from[i], !to_montgomery).written(to_montgomery);
}

KERNEL convert_scalars(const Limbs* from, u64 count, u32 to_montgomery, Limbs* to) {
  convert<Scalar>(from, count, to_montgomery, to);
}

KERNEL convert_coordinates(const Limbs* from, u64 count, u32 to_montgomery, Limbs* to) {
  convert<Base>(from, count, to_montgomery, to);
}

// These three take canonical values.
KERNEL add_scalars(const Scalar* a, const Scalar* b, u64 count, Scalar* result) {
  u64 i = thread_index();
  if (i < count) result[i] = Scalar(a[i]) + Scalar(b[i]);
}

KERNEL subtract_scalars(const Scalar* a, const Scalar* b, u64 count, Scalar* result) {
  u64 i = thread_index();
  if (i < count) result[i] = Scalar(a[i]) - Scalar(b[i]);
}

KERNEL multiply_scalars(const Limbs* a, const Limbs* b, u64 count, Limbs* result) {
  u64 i = thread_index();
  if (i < count) result[i] = Scalar::canonical_product(Limbs(a[i]), Limbs(b[i]));
}

// An element fills a sector of memory, so scattered ones waste no bandwidth.
KERNEL transpose(const Limbs* from, u64 rows, u64 columns, Limbs* to) {
  u64 i = thread_index();
  if (i < rows * columns) to[i] = from[i % rows * columns + i / rows];
}

KERNEL reverse_bits(const Limbs* from, u32 bits, Limbs* to) {
  u64 i = thread_index(), j = bits == 0 ? 0 : __brevll(i) >> (64 - bits);
  if (i >> bits != 0 || j < i) return;
  Limbs first = from[i], second = from[j];
  to[i] = second, to[j] = first;
}

KERNEL check_scalars(const Limbs* scalars, u64 count, u32 montgomery, Limbs bound,
                     unsigned long long* least) {
  u64 i = thread_index();
  if (i >= count) return;
  Limbs stored = scalars[i];
  if (!(stored < Scalar::modulus()) ||
      !((montgomery ? Scalar{stored}.canonical() : stored) < bound)) {
    atomicMin(least, i);
  }
}

// SplitMix64.
DEVICE u64 seeded_word(u64 seed, u64 index) {
  u64 z = seed + (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

KERNEL generate_scalars(u64 seed, u64 first, u64 count, Limbs* scalars) {
  if (thread_index() >= count) return;
  Limbs scalar;
  u64 attempt = first + thread_index();
  do {
#pragma unroll
    for (int k = 0; k < LIMBS / 2; k++) {
      Halves<u32> word = halves_of(seeded_word(seed, 4 * attempt + k));
      scalar[2 * k] = word.low, scalar[2 * k + 1] = word.high;
    }
    scalar[LIMBS - 1] &= ~0u >> 2;
    attempt += u64(1) << 40;
  } while (!(scalar < Scalar::modulus()));
  scalars[thread_index()] = scalar;
}
