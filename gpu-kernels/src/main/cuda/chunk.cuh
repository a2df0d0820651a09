// A chunk of constraint bytecode, and what it is run on in one round of the zerocheck.
#pragma once

#include "chip_layout.cuh"
#include "sums.cuh"

enum Opcode : u32 { LOAD_LEAF, LOAD_CONSTANT, LOAD_PUBLIC, ADD, SUBTRACT, MULTIPLY, NEGATE };

// The interpreter's register file is in local memory. These hints, in the high byte of the opcode,
// save trips to it.
enum Hint : u32 {
  LEFT_IS_LAST = 1 << 8,  // the result of the instruction before
  RIGHT_IS_LAST = 1 << 9,
  RIGHT_IS_BASE = 1 << 10,  // it depends on no column
  ONLY_NEXT_READS = 1 << 11,
};

struct alignas(8) Instruction {
  u32 opcode_and_target;
  u32 operands;

  DEVICE u32 opcode() const { return opcode_and_target & 0xff; }
  DEVICE bool has(Hint hint) const { return opcode_and_target & hint; }
  DEVICE u32 target() const { return opcode_and_target >> 16; }
  DEVICE u32 left() const { return operands & 0xffff; }
  DEVICE u32 right() const { return operands >> 16; }
};

struct alignas(8) Assertion {
  u32 source;
  u32 weight;
};

// Its assertions follow its code.
struct Chunk {
  const Instruction* code;
  u32 instructions;
  u32 assertions;
  u32 chip;
};

// Each row of a block's threads takes one evaluation point, so that the points share their loads in
// cache. Point 0 is X = 0, and point k is X = k + 1.
struct ChunkRound {
  const Chunk* chunks;
  const ChipLayout* chips;
  const Fp* public_values;
  const Ext* eq;
  Sums sums;

  // The column sweep has slots 0 and 1.
  DEVICE void add_at_point(Ext value) const { sums.add(2 + threadIdx.y, value); }
};
