// The frame of a compiled chunk. It is built to PTX; at run time `ChunkPtx` puts the code for one
// shape of chunk in the place of the marker, and the driver compiles the result.
#include "chunk.cuh"

DEVICE size_t global(const void* pointer) { return __cvta_generic_to_global(pointer); }

// The generated code reads and writes the registers that are named here.
DEVICE Ext run_generated(const Chunk& chunk, const ChipLayout& chip, const Fp* public_values,
                         u32 row) {
  Ext sum;
  asm volatile(R"({
      .reg .b64 code, main, preprocessed, weights, public_values;
      .reg .b32 main_width, height, stride, row, point, sum<4>;
      mov.b64 code, %4;
      mov.b64 main, %5;
      mov.b64 preprocessed, %6;
      mov.b64 weights, %7;
      mov.b64 public_values, %8;
      mov.b32 main_width, %9;
      mov.b32 height, %10;
      mov.b32 stride, %11;
      mov.b32 row, %12;
      mov.b32 point, %13;
      // GENERATED
      mov.b32 %0, sum0;
      mov.b32 %1, sum1;
      mov.b32 %2, sum2;
      mov.b32 %3, sum3;
      })"
               : "=r"(sum.c[0].bits), "=r"(sum.c[1].bits), "=r"(sum.c[2].bits), "=r"(sum.c[3].bits)
               : "l"(global(chunk.code)), "l"(global(chip.main)), "l"(global(chip.preprocessed)),
                 "l"(global(chip.weights)), "l"(global(public_values)), "r"(chip.main_width),
                 "r"(chip.height), "r"(chip.stride), "r"(row), "r"(threadIdx.y));
  return sum;
}

// Neighbouring blocks take the same rows for different chunks, which often read the same columns.
// The bounds allow a thread 128 registers.
KERNEL __launch_bounds__(512, 1) run_compiled(ChunkRound round, u32 chunk_count) {
  Chunk chunk = round.chunks[blockIdx.x % chunk_count];
  ChipLayout chip = round.chips[chunk.chip];
  u32 first = blockIdx.x / chunk_count * blockDim.x, end = round.items(chip);
  if (first >= end) return;
  u32 item = min(first + threadIdx.x, end - 1);
  Ext value =
      run_generated(chunk, chip, round.public_values, round.first_row(chip, item)) * round.eq[item];
  round.add_at_point(first + threadIdx.x < end ? value : Ext{});
}
