// What Merkle trees have in common, whatever hashes them. A tree is a heap: the root is node 1, and
// node i has children 2i and 2i + 1.
#pragma once

#include "field.cuh"

constexpr u32 HASH_THREADS = 128;

// A matrix whose leaves are runs of rows, each read row after row.
struct Leaves {
  const Fp* cells;
  u32 log_height;
  u32 width;
  u32 log_rows_per_leaf;

  DEVICE u32 log_count() const { return log_height - log_rows_per_leaf; }
  DEVICE u32 length() const { return width << log_rows_per_leaf; }
  DEVICE const Fp* cell(u32 leaf, u32 row, u32 column) const {
    return cells + (size_t(column) << log_height) + (leaf << log_rows_per_leaf) + row;
  }
};

// Hashes each node of `levels` levels, from the one of `count` nodes up. A block climbs its own
// subtree, so 2^(levels - 1) is at most the block's size.
template <class HashNode>
DEVICE void climb(u32 count, u32 levels, HashNode hash_node) {
  for (u32 level = 0; level < levels; level++) {
    u32 share = min(count, blockDim.x) >> level;
    if (threadIdx.x < share) hash_node((count >> level) + blockIdx.x * share + threadIdx.x);
    __syncthreads();
  }
}
