// Interprets chunks of constraint bytecode. A block takes one chunk on one range of row pairs, and
// each of its warps takes one evaluation point, so that they share their loads in cache.
#include "chip_layout.cuh"
#include "sums.cuh"

enum Opcode : u32 { LOAD_LEAF, LOAD_CONSTANT, LOAD_PUBLIC, ADD, SUBTRACT, MULTIPLY, NEGATE };

// The register file is in local memory. These hints, in the high byte of the opcode, save trips
// to it.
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

// An entry of the dispatch table.
struct alignas(8) Task {
  u32 chunk;
  u32 first_pair;
};

struct Interpreter {
  const Task* tasks;
  const Chunk* chunks;
  const ChipLayout* chips;
  const Fp* public_values;
  const Ext* eq;
  Sums sums;
  u32 pairs_per_task;
};

DEVICE void assign(Fp& target, Fp value) { target = value; }
DEVICE void assign(Ext& target, Fp value) { target = Ext::of(value); }
DEVICE Fp base_part(Fp value) { return value; }
DEVICE Fp base_part(Ext value) { return value.c[0]; }

// Point 0 is X = 0, and point k is X = k + 1.
template <class Value>
DEVICE Value at_point(Run<Value, 2> pair, u32 point) {
  if (point == 0) return pair[0];
  Value slope = pair[1] - pair[0], value = pair[1] + slope;
#pragma unroll 1
  for (u32 k = 1; k < point; k++) value = value + slope;
  return value;
}

template <class Value, int REGISTERS>
DEVICE Ext run_chunk(const Chunk& chunk, const ChipLayout& chip, const Fp* public_values,
                     u32 pair) {
  Value registers[REGISTERS];
  Value last{};
  Instruction next = chunk.code[0];
#pragma unroll 1
  for (u32 pc = 1; pc <= chunk.instructions; pc++) {
    // Past the last instruction this reads the first assertion.
    Instruction op = next;
    next = chunk.code[pc];
    if (op.opcode() == LOAD_LEAF) {
      last = at_point(chip.pair<Value>(op.operands, pair), threadIdx.y);
    } else if (op.opcode() < ADD) {
      assign(last, op.opcode() == LOAD_CONSTANT ? Fp{op.operands} : public_values[op.operands]);
    } else {
      Value left = last, right = last;
      if (!op.has(LEFT_IS_LAST)) left = registers[op.left()];
      if (!op.has(RIGHT_IS_LAST)) right = registers[op.right()];
      if (op.opcode() == ADD) {
        last = left + right;
      } else if (op.opcode() == MULTIPLY) {
        last = op.has(RIGHT_IS_BASE) ? base_part(right) * left : left * right;
      } else {
        last = (op.opcode() == SUBTRACT ? left : Value{}) - right;
      }
    }
    if (!op.has(ONLY_NEXT_READS)) registers[op.target()] = last;
  }

  const Assertion* assertions = reinterpret_cast<const Assertion*>(chunk.code + chunk.instructions);
  LazyExt sum;
#pragma unroll 2
  for (u32 i = 0; i < chunk.assertions; i++) {
    sum.add(registers[assertions[i].source], chip.weights[assertions[i].weight]);
  }
  return sum.value();
}

template <class Value, int REGISTERS>
DEVICE void interpret(const Interpreter& launch) {
  if (!launch.sums.counts_block()) return;
  Task task = launch.tasks[blockIdx.x];
  Chunk chunk = launch.chunks[task.chunk];
  ChipLayout chip = launch.chips[chunk.chip];
  u32 end = min(task.first_pair + launch.pairs_per_task, chip.pairs());
  Ext sum = {};
  for (u32 pair = task.first_pair + threadIdx.x; pair < end; pair += WARP) {
    Ext value = run_chunk<Value, REGISTERS>(chunk, chip, launch.public_values, pair);
    sum = LazyExt(sum).add(value, launch.eq[pair]).value();
  }
  // The column sweep has slots 0 and 1.
  launch.sums.add(2 + threadIdx.y, sum);
}

#define TIER(registers)                                                                       \
  KERNEL interpret_base_##registers(Interpreter launch) { interpret<Fp, registers>(launch); } \
  KERNEL interpret_ext_##registers(Interpreter launch) { interpret<Ext, registers>(launch); }

TIER(32)
TIER(64)
TIER(128)
TIER(256)
TIER(512)
TIER(1024)
