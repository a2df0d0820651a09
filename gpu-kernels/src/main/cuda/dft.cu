// The DFT from coefficients to evaluations in bit-reversed order.
//
// Stage s cuts a column into 2^s blocks and maps the halves (a, b) of block k to (a + t*b, a -
// t*b), with t = twiddles[k] = root^reverse(k) whatever the stage. On the zero padding of a blowup,
// the first stages would only copy, so the first pass reads the coefficients once for each coset.
#include "sums.cuh"

KERNEL dft_twiddles(Fp root, u32 bits, Fp* twiddles) {
  twiddles[grid_thread()] = power(root, __brev(grid_thread()) >> (32 - bits));
}

// Some stages over all columns; blockIdx.y is the column.
struct Pass {
  const Fp* twiddles;
  const Fp* source;
  Fp* target;
  u32 log_source_height;
  u32 log_height;
  u32 log_block;  // of the blocks of its first stage
  u32 first_row;  // of the target, in the whole codeword

  DEVICE u32 in_codeword(u32 block) const { return block + (first_row >> log_block); }

  DEVICE const Fp* from(u32 row) const {
    return source + (size_t(blockIdx.y) << log_source_height) +
           (row & ((1u << log_source_height) - 1));
  }
  DEVICE Fp* to(u32 row) const { return target + (size_t(blockIdx.y) << log_height) + row; }
};

// Within a pass, a cell is below 2p. Either kind of twiddle takes any word to below 2p.
struct MontgomeryTwiddle {
  Fp value;

  DEVICE u32 times(u32 x) const { return Fp::almost_reduce(multiply_add(x, value.bits, {})); }
};

// Shoup's product has one wide multiply where Montgomery's has two, but making this takes one.
struct ShoupTwiddle {
  u32 canonical;
  u32 over_p;  // canonical * 2^32 / p

  DEVICE ShoupTwiddle(Fp value)
      : canonical(Fp::almost_reduce({value.bits, 0})),
        over_p(value.bits * (0u - FIELD::P_INVERSE)) {}

  DEVICE u32 times(u32 x) const { return x * canonical - __umulhi(x, over_p) * P; }
};

template <class Twiddle>
DEVICE void butterfly(Fp& a, Fp& b, Twiddle twiddle) {
  u32 product = trim(twiddle.times(b.bits)), reduced = trim(a.bits);
  b.bits = reduced - product + P;
  a.bits = reduced + product;
}

template <class Twiddle>
DEVICE void butterfly(Run<Fp, 2>& a, Run<Fp, 2>& b, Twiddle twiddle) {
  butterfly(a[0], b[0], twiddle);
  butterfly(a[1], b[1], twiddle);
}

DEVICE Fp trimmed(Fp cell) { return {trim(cell.bits)}; }

template <int N>
DEVICE Run<Fp, N> trimmed(Run<Fp, N> cells) {
#pragma unroll
  for (int i = 0; i < N; i++) cells[i] = trimmed(cells[i]);
  return cells;
}

// log2(N) stages in registers, on N evenly spaced elements of one block.
template <int BLOCKS = 1, class Element, int N>
DEVICE void butterflies(Element (&x)[N], const Fp* twiddles, u32 block) {
  if constexpr (BLOCKS < N) {
    constexpr int HALF = N / BLOCKS / 2;
    auto stage_twiddles = Run<Fp, BLOCKS>::load(twiddles + block * BLOCKS);
#pragma unroll
    for (int i = 0; i < N / 2; i++) {
      int low = i / HALF * HALF + i;
      if constexpr (HALF * sizeof(Element) / sizeof(Fp) > 1) {
        butterfly(x[low], x[low + HALF], ShoupTwiddle(stage_twiddles[i / HALF]));
      } else {
        butterfly(x[low], x[low + HALF], MontgomeryTwiddle{stage_twiddles[i / HALF]});
      }
    }
    butterflies<2 * BLOCKS>(x, twiddles, block);
  }
}

// For any size: a thread does its stages alone.
template <int STAGES>
DEVICE void radix_pass(const Pass& pass) {
  if (grid_thread() >> (pass.log_height - STAGES) != 0) return;
  u32 log_stride = pass.log_block - STAGES;
  u32 block = grid_thread() >> log_stride;
  u32 first = (block << pass.log_block) + (grid_thread() & ((1u << log_stride) - 1));
  Fp x[1 << STAGES];
#pragma unroll
  for (u32 i = 0; i < 1 << STAGES; i++) x[i] = *pass.from(first + (i << log_stride));
  butterflies(x, pass.twiddles, pass.in_codeword(block));
#pragma unroll
  for (u32 i = 0; i < 1 << STAGES; i++) *pass.to(first + (i << log_stride)) = trimmed(x[i]);
}

KERNEL dft_radix_0(Pass pass) { radix_pass<0>(pass); }
KERNEL dft_radix_1(Pass pass) { radix_pass<1>(pass); }
KERNEL dft_radix_2(Pass pass) { radix_pass<2>(pass); }
KERNEL dft_radix_3(Pass pass) { radix_pass<3>(pass); }
KERNEL dft_radix_4(Pass pass) { radix_pass<4>(pass); }
KERNEL dft_radix_5(Pass pass) { radix_pass<5>(pass); }

constexpr u32 TILE_THREADS = 256, LOG_TILE = 13, STRIDED_STAGES = 8;

// Eight stages, 4 + 4, on 256 evenly spaced runs of 32 elements. Needs log_block >= 13.
// Neighbouring thread blocks take the same place in different cosets, which share their reads.
KERNEL __launch_bounds__(TILE_THREADS, 3) dft_strided(Pass pass) {
  using Pair = Run<Fp, 2>;
  __shared__ Pair tile[256][16];
  u32 log_blocks = pass.log_height - pass.log_block, log_stride = pass.log_block - STRIDED_STAGES;
  u32 block = blockIdx.x & ((1u << log_blocks) - 1);
  u32 pair = threadIdx.x % 16, group = threadIdx.x / 16;
  u32 first = (block << pass.log_block) + 32 * (blockIdx.x >> log_blocks) + 2 * pair;

  Pair x[16];
  const Fp* source = pass.from(first + (group << log_stride));
#pragma unroll
  for (u32 i = 0; i < 16; i++) x[i] = Pair::load(source + (16 * i << log_stride));
  butterflies(x, pass.twiddles, pass.in_codeword(block));
#pragma unroll
  for (u32 i = 0; i < 16; i++) tile[group + 16 * i][pair] = x[i];
  __syncthreads();

#pragma unroll
  for (u32 i = 0; i < 16; i++) x[i] = tile[16 * group + i][pair];
  butterflies(x, pass.twiddles, 16 * pass.in_codeword(block) + group);
  Fp* target = pass.to(first + (16 * group << log_stride));
#pragma unroll
  for (u32 i = 0; i < 16; i++) trimmed(x[i]).store(target + (i << log_stride));
}

// The last 13 stages, 5 + 5 + 3, on 8192 consecutive elements.
KERNEL __launch_bounds__(TILE_THREADS, 3) dft_contiguous(Pass pass) {
  // The padding spreads the four rows that a warp reads at once over all banks.
  __shared__ Run<Fp, 256 + 8> tile[32];
  u32 first = blockIdx.x << LOG_TILE, block = pass.in_codeword(blockIdx.x);

  Fp x[32];
  const Fp* source = pass.from(first) + threadIdx.x;
#pragma unroll
  for (u32 i = 0; i < 32; i++) x[i] = source[256 * i];
  butterflies(x, pass.twiddles, block);
#pragma unroll
  for (u32 i = 0; i < 32; i++) tile[i][threadIdx.x] = x[i];
  __syncthreads();

  u32 row = threadIdx.x / 8, offset = threadIdx.x % 8;
#pragma unroll
  for (u32 i = 0; i < 32; i++) x[i] = tile[row][offset + 8 * i];
  butterflies(x, pass.twiddles, 32 * block + row);
#pragma unroll
  for (u32 i = 0; i < 32; i++) tile[row][offset + 8 * i] = x[i];
  __syncwarp();

#pragma unroll
  for (u32 i = 0; i < 4; i++) {
    u32 lane = threadIdx.x % WARP, own_row = threadIdx.x / WARP * 4 + i;
    auto run = Run<Fp, 8>::load(&tile[own_row][8 * lane]);
    butterflies(run.at, pass.twiddles, 1024 * block + 32 * own_row + lane);
    trimmed(run).store(pass.to(first + 256 * own_row + 8 * lane));
  }
}

// The coefficients of f(shift * X) modulo X^height - 1, where `step` is shift^height.
KERNEL dft_wrap(const Fp* __restrict__ source, Fp* __restrict__ target, u32 log_source_height,
                u32 log_height, u32 width, Fp shift, Fp step) {
  u32 row = grid_thread(), height = 1u << log_height;
  if (row >= height) return;
  Fp factor = power(shift, row);
#pragma unroll 4
  for (size_t column = 0; column < width; column++) {
    const Fp* cells = source + (column << log_source_height) + row;
    u32 turn = (1u << log_source_height) - height;
    Fp sum = cells[turn];
    while (turn != 0) sum = sum * step + cells[turn -= height];
    target[(column << log_height) + row] = sum * factor;
  }
}

// target[i] = scale * ratio^i * source[j], where j is i, negated and then reversed as asked.
KERNEL dft_permute(const Fp* source, Fp* target, u32 log_height, u32 width, u32 negate, u32 reverse,
                   Fp scale, Fp ratio) {
  u32 i = grid_thread(), mask = (1u << log_height) - 1;
  if (i > mask) return;
  u32 j = negate ? (0u - i) & mask : i;
  if (reverse) j = u32(u64(__brev(j)) << log_height >> 32);
  Fp factor = scale * power(ratio, i);
  for (size_t column = 0; column < width; column++) {
    target[(column << log_height) + i] = source[(column << log_height) + j] * factor;
  }
}
