// Finds the constraints that are not zero. A block interprets one chunk on one range of rows.
#include "findings.cuh"
#include "interpreter.cuh"
#include "view.cuh"

struct ScannedTable {
  const View* columns;
  const Fp* public_values;
  u32 first_item;
};

template <int REGISTERS>
DEVICE void find_failures(const Chunk* chunks, const ScannedTable* tables, Findings failures,
                          Task task) {
  Chunk chunk = chunks[task.chunk];
  ScannedTable table = tables[chunk.chip];
  Fp registers[REGISTERS];
  for (u32 row = task.first_item + threadIdx.x; row < task.end_item; row += blockDim.x) {
    run_chunk(chunk, table.public_values, registers,
              [&](u32 column) { return table.columns[column].at(row); });
    for (u32 i = 0; i < chunk.assertions; i++) {
      Assertion assertion = chunk.assertion(i);
      if (registers[assertion.source].bits != 0) {
        failures.note(location_of(chunk.chip, row, table.first_item + assertion.weight));
      }
    }
  }
}

#define TIER(registers)                                                             \
  KERNEL find_failures_##registers(const Chunk* chunks, const ScannedTable* tables, \
                                   Findings failures, const Task* tasks) {          \
    find_failures<registers>(chunks, tables, failures, tasks[blockIdx.x]);          \
  }

TIER(32)
TIER(64)
TIER(128)
TIER(256)
TIER(512)
TIER(1024)
