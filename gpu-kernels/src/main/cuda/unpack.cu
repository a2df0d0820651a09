#include "field.cuh"

struct PackedColumn {
  u32 first_word;
  u32 bits;
};

// One table: blockIdx.x is the column. A cell may straddle two words, so the word after the last
// must be readable.
KERNEL unpack(const u32* __restrict__ body, const PackedColumn* columns, u32 height, u32 log_stride,
              Fp* __restrict__ cells) {
  PackedColumn column = columns[blockIdx.x];
  const u32* words = body + column.first_word;
  u32 mask = u32((u64(1) << column.bits) - 1);
  cells += size_t(blockIdx.x) * height << log_stride;
#pragma unroll 4
  for (u32 row = blockIdx.y * blockDim.x + threadIdx.x; row < height;
       row += gridDim.y * blockDim.x) {
    u64 bit = u64(row) * column.bits;
    u32 cell = __funnelshift_r(words[bit / 32], words[bit / 32 + 1], u32(bit)) & mask;
    cells[row << log_stride] = Fp::from_canonical(cell);
  }
}

struct Copy {
  u32 from, to, length;
};

KERNEL copy_spans(const Copy* copies, const Fp* __restrict__ source, Fp* __restrict__ target) {
  Copy copy = copies[blockIdx.x];
#pragma unroll 8
  for (u32 i = threadIdx.x; i < copy.length; i += blockDim.x) {
    target[copy.to + i] = source[copy.from + i];
  }
}
