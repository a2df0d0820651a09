// Merkle trees and grinding with Poseidon2 over BN254's scalar field, as `Bn254Poseidon2` describes
// it. A node is one canonical element.
#include "residue.cuh"
#include "sums.cuh"
#include "tree.cuh"

constexpr u32 LANES = 3, FULL_ROUNDS = 8, PARTIAL_ROUNDS = 56;

// A lane absorbs this many elements of the small field.
constexpr u32 DIGITS = 8;

using Lane = Residue<Bn254Modulus>;

DEVICE Lane fifth_power(const Lane& x) { return x.squared().squared() * x; }

// Each lane gains the sum of all. In a partial round, the last is doubled first.
DEVICE void mix(Lane (&s)[LANES], bool partial) {
  Lane sum = s[0] + s[1] + s[2];
  if (partial) s[2] = s[2] + s[2];
#pragma unroll
  for (u32 i = 0; i < LANES; i++) s[i] = s[i] + sum;
}

struct Permutation {
  // In Montgomery form, and in the order of their use.
  Limbs constants[LANES * FULL_ROUNDS + PARTIAL_ROUNDS];

  // The code has two S-boxes, so that it fits the instruction cache. A full round rotates its lanes
  // through one of them, since an index that is no constant would put the state in local memory.
  DEVICE void apply(Lane (&s)[LANES]) const {
    u32 used = 0;
    mix(s, false);
#pragma unroll 1
    for (u32 round = 1; round <= FULL_ROUNDS; round++) {
#pragma unroll 1
      for (u32 i = 0; i < LANES; i++) {
        Lane power = fifth_power(s[0] + Lane{constants[used++]});
        s[0] = s[1], s[1] = s[2], s[2] = power;
      }
      mix(s, false);
      if (round != FULL_ROUNDS / 2) continue;
#pragma unroll 1
      for (u32 i = 0; i < PARTIAL_ROUNDS; i++) {
        s[0] = fifth_power(s[0] + Lane{constants[used++]});
        mix(s, true);
      }
    }
  }
};

// Fp::canonical, without its PTX: that sets the carry flag, and is free to move into a chain.
DEVICE u32 digit_of(Fp cell) {
  u32 quotient = cell.bits * (0u - FIELD::P_INVERSE);
  return (u64(quotient) * P + cell.bits) >> 32;
}

// The sum of digit i times 2^(31 i). Digit i starts i bits below limb i.
DEVICE Limbs from_digits(const u32 (&digits)[DIGITS]) {
  Limbs number;
#pragma unroll
  for (u32 i = 0; i < DIGITS; i++)
    number[i] = digits[i] >> i | (i + 1 < DIGITS ? digits[i + 1] << (31 - i) : 0);
  return number;
}

KERNEL __launch_bounds__(HASH_THREADS)
    bn254_hash_leaves(Leaves leaves, Limbs* tree, const __grid_constant__ Permutation permutation) {
  u32 leaf = grid_thread();
  if (leaf >> leaves.log_count() != 0) return;
  Lane state[LANES] = {};
  u32 row = 0, column = 0;
  auto has_more = [&] { return row >> leaves.log_rows_per_leaf == 0; };
#pragma unroll 1
  while (has_more()) {
#pragma unroll
    for (u32 lane = 0; lane < LANES - 1; lane++) {
      if (!has_more()) break;
      u32 digits[DIGITS];
#pragma unroll
      for (u32 i = 0; i < DIGITS; i++) {
        digits[i] = has_more() ? digit_of(*leaves.cell(leaf, row, column)) : 0;
        if (++column == leaves.width) column = 0, row++;
      }
      state[lane] = Lane::from_canonical(from_digits(digits));
    }
    permutation.apply(state);
  }
  tree[(1u << leaves.log_count()) + leaf] = state[0].canonical();
}

KERNEL __launch_bounds__(HASH_THREADS)
    bn254_hash_levels(Limbs* tree, u32 count, u32 levels,
                      const __grid_constant__ Permutation permutation) {
  climb(count, levels, [&](u32 node) {
    Limbs left = tree[2 * node], right = tree[2 * node + 1];
    Lane state[LANES] = {Lane::from_canonical(left), Lane::from_canonical(right), {}};
    permutation.apply(state);
    tree[node] = state[0].canonical();
  });
}

struct CanonicalState {
  Limbs lanes[LANES];
};

// Lowers `least` to the least witness from `first` on that this grid finds. The state has absorbed
// a zero in the witness's place. The first sample is the top digit of the second lane.
KERNEL __launch_bounds__(HASH_THREADS)
    bn254_grind(CanonicalState state, u32 place, u32 bits, u32 first, u32* least,
                const __grid_constant__ Permutation permutation) {
  u32 witness = first + grid_thread();
  if (witness >= P || witness > __ldcg(least)) return;
  Lane lanes[LANES];
#pragma unroll
  for (u32 lane = 0; lane < LANES; lane++) {
    u32 digits[DIGITS];
#pragma unroll
    for (u32 i = 0; i < DIGITS; i++) digits[i] = DIGITS * lane + i == place ? witness : 0;
    lanes[lane] = Lane::from_canonical(state.lanes[lane] + from_digits(digits));
  }
  permutation.apply(lanes);
  Limbs second = lanes[1].canonical();
  u32 sample = pack({second[LIMBS - 2], second[LIMBS - 1]}) % P;
  if ((sample & ((1u << bits) - 1)) == 0) atomicMin(least, witness);
}
