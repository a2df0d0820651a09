// The jagged assist: a weighted automaton of four states, run over the bounds of every column.
// Four neighbouring threads take one column, one state each.
#include "sums.cuh"

constexpr u32 STATES = 4, START = 0, ACCEPT = 2;

struct Transitions {
  Ext weights[4][STATES][STATES];  // symbol, from, to
};

struct Paths {
  const u32* starts;
  // For each position and thread, the weight of reaching the accepting state from there.
  Ext* suffixes;
  // For each thread, its column's weight times that of the steps taken so far.
  Ext* prefixes;
  u32 columns;

  DEVICE u32 column() const { return min(grid_thread() / STATES, columns - 1); }
  DEVICE u32 state() const { return threadIdx.x % STATES; }
  DEVICE Ext& suffix(u32 position) const {
    return suffixes[position * grid_threads() + grid_thread()];
  }

  DEVICE u32 symbol(u32 position) const {
    return (starts[column()] >> position & 1) + 2 * (starts[column() + 1] >> position & 1);
  }
};

// The sum over the states of that state's thread's value times weights[state * stride].
DEVICE Ext across_states(Ext value, const Ext* weights, u32 stride) {
  LazyExt sum;
#pragma unroll
  for (u32 state = 0; state < STATES; state++) {
    Ext other;
#pragma unroll
    for (u32 k = 0; k < 4; k++)
      other.c[k].bits = __shfl_sync(ALL_LANES, value.c[k].bits, state, STATES);
    sum.add(other, weights[state * stride]);
  }
  return sum.value();
}

KERNEL assist_start(Paths paths, const Ext* column_weights, const Transitions* steps,
                    u32 positions) {
  bool starts_here = paths.state() == START && grid_thread() / STATES < paths.columns;
  paths.prefixes[grid_thread()] = starts_here ? column_weights[paths.column()] : Ext{};
  Ext suffix = paths.state() == ACCEPT ? Ext::one() : Ext{};
  for (u32 position = positions; position > 0; position--) {
    paths.suffix(position - 1) = suffix;
    suffix = across_states(
        suffix, steps[position - 1].weights[paths.symbol(position - 1)][paths.state()], 1);
  }
}

// Takes the step before `position` if asked, then sums with each candidate at `position`.
KERNEL assist_round(Paths paths, u32 position, u32 advances,
                    const __grid_constant__ Transitions taken,
                    const __grid_constant__ Run<Transitions, 2> candidates, Mailbox mailbox) {
  Ext prefix = paths.prefixes[grid_thread()];
  if (advances) {
    prefix =
        across_states(prefix, &taken.weights[paths.symbol(position - 1)][0][paths.state()], STATES);
    paths.prefixes[grid_thread()] = prefix;
  }
  Ext suffix = paths.suffix(position);
  auto with = [&](const Transitions& step) {
    return prefix * across_states(suffix, step.weights[paths.symbol(position)][paths.state()], 1);
  };
  mailbox.add_and_publish(with(candidates[0]), with(candidates[1]));
}
