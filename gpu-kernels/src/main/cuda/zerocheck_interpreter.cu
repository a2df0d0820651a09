// Interprets chunks of constraint bytecode. A block takes one chunk on one range of row pairs, with
// a warp for each evaluation point.
#include "chunk.cuh"

// An entry of the dispatch table.
struct Task {
  u32 chunk;
  u32 first_pair;
  u32 end_pair;
};

DEVICE void assign(Fp& target, Fp value) { target = value; }
DEVICE void assign(Ext& target, Fp value) { target = Ext::of(value); }
DEVICE Fp base_part(Fp value) { return value; }
DEVICE Fp base_part(Ext value) { return value.c[0]; }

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
DEVICE void interpret(const ChunkRound& round, Task task) {
  Chunk chunk = round.chunks[task.chunk];
  ChipLayout chip = round.chips[chunk.chip];
  Ext sum = {};
  for (u32 pair = task.first_pair + threadIdx.x; pair < task.end_pair; pair += WARP) {
    Ext value = run_chunk<Value, REGISTERS>(chunk, chip, round.public_values, pair);
    sum = LazyExt(sum).add(value, round.eq[pair]).value();
  }
  round.add_at_point(sum);
}

#define TIER(registers)                                                    \
  KERNEL interpret_base_##registers(ChunkRound round, const Task* tasks) { \
    interpret<Fp, registers>(round, tasks[blockIdx.x]);                    \
  }                                                                        \
  KERNEL interpret_ext_##registers(ChunkRound round, const Task* tasks) {  \
    interpret<Ext, registers>(round, tasks[blockIdx.x]);                   \
  }

TIER(32)
TIER(64)
TIER(128)
TIER(256)
TIER(512)
TIER(1024)
