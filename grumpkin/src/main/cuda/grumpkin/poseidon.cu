// Poseidon over the scalar field, as `PoseidonConstants` describes it, with a thread for each hash.
#include "curve.cuh"
#include "launch.cuh"

// A constant c to multiply by, as c * 2^(64 h + 96) for each quarter h of the other factor. A sum
// of such products is 3 limbs too long and not 8, so reducing it takes 3 of Montgomery's steps.
struct Factor {
  Limbs quarters[4];
};

struct WeightedSum {
  static constexpr int STEPS = 3, TOP = LIMBS + STEPS - 1;

  Products sum;

  DEVICE WeightedSum& add(const Scalar& x, const Factor& factor) {
#pragma unroll
    for (int h = 0; h < 4; h++) {
      Limbs weight = factor.quarters[h];
      sum.add_row(0, weight, x.bits[2 * h], TOP);
      sum.add_row(1, weight, x.bits[2 * h + 1], TOP);
    }
    return *this;
  }

  DEVICE Scalar value() {
#pragma unroll
    for (int i = 0; i < STEPS; i++) sum.clear(i, Scalar::modulus(), Scalar::NEGATED_INVERSE, TOP);
    return Scalar::trim(sum.from(STEPS));
  }
};

DEVICE Scalar fifth_power(const Scalar& x) { return x.squared().squared() * x; }

struct Poseidon {
  // The tag, then the round constants, then as many zeros as the last round would add.
  const Scalar* __restrict__ constants;
  const Factor* __restrict__ mds;
  const Factor* __restrict__ pre_sparse;
  const Factor* __restrict__ sparse;
  u32 half_full_rounds;
  u32 partial_rounds;

  // A wider state lies in local memory, so that the code fits the instruction cache.
  template <int WIDTH>
  static constexpr int UNROLLED = WIDTH <= 3 ? WIDTH : 1;

  template <int WIDTH>
  static DEVICE Scalar dot(const Scalar (&state)[WIDTH], const Factor* factors, int stride) {
    WeightedSum sum;
#pragma unroll(UNROLLED <WIDTH>)
    for (int j = 0; j < WIDTH; j++) sum.add(state[j], factors[j * stride]);
    return sum.value();
  }

  template <int WIDTH>
  static DEVICE void partial_round(Scalar (&state)[WIDTH], Scalar constant, const Factor* factors) {
    Scalar first = state[0] = fifth_power(state[0]) + constant;
    state[0] = dot(state, factors, 1);
#pragma unroll(UNROLLED <WIDTH>)
    for (int j = 1; j < WIDTH; j++)
      state[j] = state[j] + WeightedSum().add(first, factors[WIDTH + j - 1]).value();
  }

  // The inputs are canonical, and so is the digest.
  template <int WIDTH>
  DEVICE Limbs hash(const Limbs* inputs) const {
    const Scalar* constant = constants + 1;
    Scalar state[WIDTH], powers[WIDTH];
    state[0] = Scalar(constants[0]) + Scalar(*constant++);
#pragma unroll(UNROLLED <WIDTH>)
    for (int j = 1; j < WIDTH; j++)
      state[j] = Scalar::from_canonical(Limbs(inputs[j - 1])) + Scalar(*constant++);
#pragma unroll 1
    for (u32 round = 1;; round++) {
#pragma unroll(UNROLLED <WIDTH>)
      for (int j = 0; j < WIDTH; j++) powers[j] = fifth_power(state[j]) + Scalar(*constant++);
      bool last = round == 2 * half_full_rounds, middle = round == half_full_rounds;
#pragma unroll(UNROLLED <WIDTH>)
      for (int i = 0; i < WIDTH; i++) {
        if (!last || i == 1) state[i] = dot(powers, (middle ? pre_sparse : mds) + i, WIDTH);
      }
      if (last) return state[1].canonical();
#pragma unroll 1
      for (u32 partial = 0; middle && partial < partial_rounds; partial++) {
        partial_round(state, *constant++, sparse + partial * (2 * WIDTH - 1));
      }
    }
  }
};

#define POSEIDON(arity)                                                                     \
  KERNEL __launch_bounds__(THREADS, 4)                                                      \
      poseidon_##arity(Poseidon poseidon, const Limbs* inputs, u64 count, Limbs* digests) { \
    u64 i = thread_index();                                                                 \
    if (i < count) digests[i] = poseidon.hash<arity + 1>(inputs + i * arity);               \
  }

POSEIDON(2)
POSEIDON(4)
POSEIDON(8)
POSEIDON(11)

constexpr u32 TWO_ADICITY = 28;

// Tonelli and Shanks, for a modulus of 2^28 * odd + 1. `unit` has order 2^28. Zero if there is no
// root.
DEVICE Base square_root(const Base& square, Base unit) {
  Base half = square.power(Base::modulus() >> (TWO_ADICITY + 1));
  Base root = half * square, error = half * root;
  // root^2 = square * error, where the order of error divides 2^log_order and unit's is twice that.
  for (u32 log_order = TWO_ADICITY - 1; log_order > 0; log_order--) {
    bool full_order = !(error.power({{1u << (log_order - 1)}}) == Base::one());
    if (full_order) root = root * unit;
    unit = unit.squared();
    if (full_order) error = error * unit;
  }
  return error == Base::one() ? root : Base{};
}

KERNEL __launch_bounds__(THREADS) hash_to_curve(Poseidon poseidon, Limbs domain, Limbs unit,
                                                u64 first, u64 count, Affine* points) {
  if (thread_index() >= count) return;
  Halves<u32> index = halves_of(first + thread_index());
  Affine point = {};
  // Half of all values are an x. The limit is for a hash that does not mix.
  for (u32 attempt = 0; point.is_infinity() && attempt < 256; attempt++) {
    Limbs inputs[] = {domain, {{attempt, index.low, index.high}}};
    Limbs digest = poseidon.hash<3>(inputs);
    if (!(digest < Base::modulus())) continue;
    Base x = Base::from_canonical(digest);
    point = {{digest},
             {square_root(right_side(x, Base::one()), Base::from_canonical(unit)).canonical()}};
  }
  if (point.y.bits[0] & 1) point.y = -point.y;
  points[thread_index()] = point.is_infinity() ? Affine{} : point;
}
