// Interprets chunks of constraint bytecode. A block takes one chunk on one range of items, with
// a warp for each evaluation point.
#include "interpreter.cuh"
#include "view.cuh"

template <class Value>
DEVICE Value at_point(Run<Value, 2> pair, u32 point) {
  if (point == 0) return pair[0];
  Value slope = pair[1] - pair[0], value = pair[1] + slope;
#pragma unroll 1
  for (u32 k = 1; k < point; k++) value = value + slope;
  return value;
}

template <class Value, class Registers>
DEVICE void interpret(const ChunkRound& round, Task task, Registers registers) {
  Chunk chunk = round.chunks[task.chunk];
  ChipLayout chip = round.chips[chunk.chip];
  Ext total = {};
  for (u32 item = task.first_item + threadIdx.x; item < task.end_item; item += WARP) {
    run_chunk<Value>(chunk, round.public_values, registers, [&](u32 column) {
      if (sizeof(Value) == sizeof(Fp) && round.by_lane) {
        return chip.column<Value>(column)[round.first_row(chip, item)];
      }
      return at_point(chip.pair<Value>(column, item), threadIdx.y);
    });
    LazyExt sum;
#pragma unroll 2
    for (u32 i = 0; i < chunk.assertions; i++) {
      sum.add(registers[chunk.assertion(i).source], chip.weights[chunk.assertion(i).weight]);
    }
    total = LazyExt(total, sum.value(), round.eq[item]).value();
  }
  round.add_at_point(total);
}

// A table whose constraints are stored, each as a column of `values`.
struct Derivation {
  const View* columns;
  Fp* values;
  u32 height;
};

template <class Registers>
DEVICE void derive(const Chunk* chunks, const Derivation* tables, const Fp* public_values,
                   Task task, Registers registers) {
  Chunk chunk = chunks[task.chunk];
  Derivation table = tables[chunk.chip];
  for (u32 row = task.first_item + threadIdx.x; row < task.end_item; row += blockDim.x) {
    run_chunk<Fp>(chunk, public_values, registers,
                  [&](u32 column) { return table.columns[column].at(row); });
    for (u32 i = 0; i < chunk.assertions; i++) {
      Assertion assertion = chunk.assertion(i);
      table.values[size_t(assertion.weight) * table.height + row] = registers[assertion.source];
    }
  }
}

#define TIER(count)                                                                             \
  KERNEL interpret_base_##count(ChunkRound round, const Task* tasks) {                          \
    Fp registers[count];                                                                        \
    interpret<Fp>(round, tasks[blockIdx.x], registers);                                         \
  }                                                                                             \
  KERNEL interpret_ext_##count(ChunkRound round, const Task* tasks) {                           \
    Ext registers[count];                                                                       \
    interpret<Ext>(round, tasks[blockIdx.x], registers);                                        \
  }                                                                                             \
  KERNEL derive_##count(const Chunk* chunks, const Derivation* tables, const Fp* public_values, \
                        const Task* tasks) {                                                    \
    Fp registers[count];                                                                        \
    derive(chunks, tables, public_values, tasks[blockIdx.x], registers);                        \
  }

TIER(32)
TIER(64)
TIER(128)

KERNEL interpret_base_spilled(ChunkRound round, Spill spill) {
  spill.for_each_task<Fp>(
      [&](Task task, auto registers) { interpret<Fp>(round, task, registers); });
}

KERNEL interpret_ext_spilled(ChunkRound round, Spill spill) {
  spill.for_each_task<Ext>(
      [&](Task task, auto registers) { interpret<Ext>(round, task, registers); });
}

KERNEL derive_spilled(const Chunk* chunks, const Derivation* tables, const Fp* public_values,
                      Spill spill) {
  spill.for_each_task<Fp>(
      [&](Task task, auto registers) { derive(chunks, tables, public_values, task, registers); });
}
