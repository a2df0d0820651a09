// Merkle trees and grinding with the field's own Poseidon2, and the openings of any tree.
#include "poseidon2.cuh"
#include "sums.cuh"
#include "tree.cuh"

DEVICE Digest digest_of(const State& s) {
  return {{s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]}};
}

using Lanes = Run<Fp, WIDTH>;

DEVICE Lanes permuted(Lanes state) {
  permute(state.at);
  return state;
}

// For a kernel that permutes in two places, where two copies would not fit the instruction cache.
__device__ __noinline__ Lanes permuted_by_call(Lanes state) { return permuted(state); }

template <Lanes (*permutation)(Lanes)>
DEVICE Digest hash_leaf(const Leaves& leaves, u32 leaf) {
  Lanes state = {};
  u32 row = 0, column = 0;
  for (u32 start = 0; start < leaves.length(); start += RATE) {
    if (column + RATE < leaves.width) {
      const Fp* cell = leaves.cell(leaf, row, column);
#pragma unroll
      for (u32 i = 0; i < RATE; i++, cell += size_t(1) << leaves.log_height) state[i] = *cell;
      column += RATE;
    } else {
#pragma unroll
      for (u32 i = 0; i < RATE; i++) {
        if (start + i < leaves.length()) state[i] = *leaves.cell(leaf, row, column);
        if (++column == leaves.width) column = 0, row++;
      }
    }
    state = permutation(state);
  }
  return digest_of(state.at);
}

DEVICE u32 reversed(u32 index, u32 bits) { return u32(u64(__brev(index)) << bits >> 32); }

KERNEL __launch_bounds__(HASH_THREADS, 8) hash_leaves(Leaves leaves, Digest* tree) {
  u32 leaf = grid_thread();
  if (leaf >> leaves.log_count() != 0) return;
  tree[(1u << leaves.log_count()) + leaf] = hash_leaf<permuted>(leaves, leaf);
}

constexpr u32 LOG_COSET_ROWS = 9;

// For leaves that are cosets, each with a small tree over its rows. In a bit-reversed codeword, row
// t of leaf i is row reverse(t) of run reverse(i), so siblings are half a run apart. A thread block
// takes 512 rows, which keeps whole warps busy for four levels. The leaves are one part of a
// tree's 2^log_count.
KERNEL __launch_bounds__(HASH_THREADS, 8)
    hash_cosets(Leaves leaves, u32 part, u32 log_count, Digest* tree) {
  __shared__ Digest nodes[1 << LOG_COSET_ROWS];
  u32 log_rows = min(LOG_COSET_ROWS, leaves.log_height), log_run = leaves.log_rows_per_leaf;
  u32 runs = 1u << (log_rows - log_run);
#pragma unroll 1
  for (u32 row = threadIdx.x; row >> log_rows == 0; row += HASH_THREADS) {
    nodes[(row & ((1u << log_run) - 1)) * runs + (row >> log_run)] = hash_leaf<permuted_by_call>(
        {leaves.cells, leaves.log_height, leaves.width, 0}, (blockIdx.x << log_rows) + row);
  }
  for (u32 half = 1u << (log_rows - 1); half >= runs; half /= 2) {
    __syncthreads();
#pragma unroll 1
    for (u32 node = threadIdx.x; node < half; node += HASH_THREADS) {
      Digest left = nodes[node], right = nodes[node + half];
      Lanes state;
#pragma unroll
      for (u32 i = 0; i < RATE; i++) state[i] = left[i], state[RATE + i] = right[i];
      nodes[node] = digest_of(permuted_by_call(state).at);
    }
  }
  // Each thread wrote the nodes that it reads.
  for (u32 run = threadIdx.x; run < runs; run += HASH_THREADS) {
    u32 in_codeword = (part << leaves.log_count()) + blockIdx.x * runs + run;
    tree[(1u << log_count) + reversed(in_codeword, log_count)] = nodes[run];
  }
}

KERNEL __launch_bounds__(HASH_THREADS, 8) hash_levels(Digest* tree, u32 count, u32 levels) {
  climb(count, levels,
        [&](u32 node) { tree[node] = digest_of(permuted(Lanes::load(tree[2 * node].at)).at); });
}

// A run of rows, by its number in the source and in the target.
struct RunCopy {
  u32 from;
  u32 to;
};

// One block for each run of 2^log_run rows.
KERNEL copy_runs(Leaves source, const RunCopy* runs, u32 log_run, u32 log_target_height,
                 Fp* target) {
  RunCopy run = runs[blockIdx.x];
  for (u32 i = threadIdx.x; i < source.width << log_run; i += blockDim.x) {
    u32 row = i & ((1u << log_run) - 1), column = i >> log_run;
    target[(size_t(column) << log_target_height) + (run.to << log_run) + row] =
        *source.cell(0, (run.from << log_run) + row, column);
  }
}

// The way from a leaf up some levels of a tree. The nodes that merkle_bn254.cu leaves are plain
// words already.
struct Paths {
  const Digest* tree;
  const u32* leaves;
  u32 log_count;
  u32 levels;

  DEVICE void write(u32 plain_nodes, u32* path) const {
    u32 node = (1u << log_count) + leaves[blockIdx.x];
    for (u32 i = threadIdx.x; i < RATE * levels; i += blockDim.x) {
      Fp word = tree[(node >> (i / RATE)) ^ 1][i % RATE];
      path[i] = plain_nodes ? word.bits : word.canonical();
    }
  }
};

// One block for each query: writes its leaf and then its path, as canonical words. The path goes up
// the leaves' own tree, and then up a second one.
KERNEL open_leaves(Leaves leaves, Paths lower, Paths upper, u32 cosets, u32 plain_nodes,
                   u32* openings) {
  u32 leaf = lower.leaves[blockIdx.x], path_words = RATE * (lower.levels + upper.levels);
  u32* opening = openings + size_t(blockIdx.x) * (leaves.length() + path_words);
  for (u32 i = threadIdx.x; i < leaves.length(); i += blockDim.x) {
    u32 row = i / leaves.width;
    opening[i] = leaves
                     .cell(cosets ? reversed(leaf, leaves.log_count()) : leaf,
                           cosets ? reversed(row, leaves.log_rows_per_leaf) : row, i % leaves.width)
                     ->canonical();
  }
  lower.write(plain_nodes, opening + leaves.length());
  upper.write(plain_nodes, opening + leaves.length() + RATE * lower.levels);
}

// Lowers `least` to the least witness from `first` on that this grid finds.
KERNEL __launch_bounds__(HASH_THREADS)
    grind(Run<Fp, WIDTH> state, u32 lane, u32 bits, u32 first, u32* least) {
  u32 witness = first + grid_thread();
  if (witness >= P || witness > __ldcg(least)) return;
#pragma unroll
  for (u32 i = 0; i < RATE; i++) {
    if (i == lane) state[i] = Fp::from_canonical(witness);
  }
  permute(state.at);
  if ((state[RATE - 1].canonical() & ((1u << bits) - 1)) == 0) atomicMin(least, witness);
}
