// The jagged sumcheck. A group is 2^log_lanes consecutive cells of one column.
#include "sums.cuh"

// G(group): its column's weight times the eq factor of its rows, and its lag weight, if
// there are any, times that of the group before. Of columns that start at one
// cell, only the last is not empty.
KERNEL jagged_weights(const u32* starts, u32 columns, const Ext* column_weights,
                      const Ext* lag_weights, const Ext* eq, u32 log_lanes, u32 first_cell,
                      u32 groups, Ext* weights) {
  u32 group = grid_thread();
  if (group >= groups) return;
  u32 cell = first_cell + (group << log_lanes), column = 0;
  for (u32 step = 1u << (31 - __clz(columns)); step != 0; step >>= 1) {
    if (column + step < columns && starts[column + step] <= cell) column += step;
  }
  u32 place = (cell - starts[column]) >> log_lanes;
  LazyExt sum = LazyExt({}, column_weights[column], eq[place]);
  if (lag_weights != nullptr) {
    u32 after = place > 0 ? place : (starts[column + 1] - starts[column]) >> log_lanes;
    sum.add(lag_weights[column], eq[after - 1]);
  }
  weights[group] = sum.value();
}

// Slot `lane` gains the sum of G(group) * cell(group, lane). A thread stays on one lane, because
// the grid's size is a multiple of the lanes.
KERNEL jagged_lane_sums(const Fp* __restrict__ cells, u32 count, const Ext* __restrict__ weights,
                        u32 log_lanes, Sums sums) {
  LazyExt sum;
#pragma unroll 8
  for (u32 i = grid_thread(); i < count; i += grid_threads())
    sum.add(cells[i], weights[i >> log_lanes]);
  Ext value = sum.value();
  u64* counters = sums.slot(threadIdx.x & ((1u << log_lanes) - 1));
#pragma unroll
  for (u32 k = 0; k < 4; k++) add_to(counters + k, value.c[k].bits);
}

KERNEL jagged_bind_lanes(const Fp* cells, u32 groups,
                         const __grid_constant__ Run<Ext, 32> lane_weights, u32 log_lanes,
                         Ext* values) {
  u32 group = grid_thread(), lanes = 1u << log_lanes;
  if (group >= groups) return;
  cells += size_t(group) << log_lanes;
  LazyExt sum;
  if (lanes < 8) {
    for (u32 lane = 0; lane < lanes; lane++) sum.add(cells[lane], lane_weights[lane]);
  } else {
#pragma unroll 2
    for (u32 lane = 0; lane < lanes; lane += 8) {
      auto run = Run<Fp, 8>::load(cells + lane);
#pragma unroll
      for (u32 i = 0; i < 8; i += 2) {
        sum.add(run[i], lane_weights[lane + i], run[i + 1], lane_weights[lane + i + 1]);
      }
    }
  }
  values[group] = sum.value();
}

// The two factors of a sum of products.
struct Factors {
  Ext* values;
  Ext* weights;
  u32 length;

  DEVICE Run<Ext, 2> at(u32 i) const {
    return i < length ? Run<Ext, 2>{{values[i], weights[i]}} : Run<Ext, 2>{};
  }
};

template <class Entry>
DEVICE void sum_products(u32 length, Entry entry, const Mailbox& mailbox) {
  LazyExt at_zero, at_two;
  for (u32 i = 2 * grid_thread(); i < length; i += 2 * grid_threads()) {
    Run<Ext, 2> low = entry(i), high = entry(i + 1);
    at_zero.add(low[0], low[1]);
    at_two.add(line_at_two(low[0], high[0]), line_at_two(low[1], high[1]));
  }
  mailbox.add_and_publish(at_zero.value(), at_two.value());
}

KERNEL jagged_sum(Factors factors, Mailbox mailbox) {
  sum_products(
      factors.length, [&](u32 i) { return factors.at(i); }, mailbox);
}

// Binds the last round's variable on the way to this round's sums.
KERNEL jagged_fold(Factors source, Mailbox mailbox, Ext challenge, Factors target) {
  auto fold = [&](u32 i) {
    Run<Ext, 2> low = source.at(2 * i), high = source.at(2 * i + 1);
    Run<Ext, 2> folded = {
        {line_at(low[0], high[0], challenge), line_at(low[1], high[1], challenge)}};
    if (i < target.length) target.values[i] = folded[0], target.weights[i] = folded[1];
    return folded;
  };
  sum_products(target.length, fold, mailbox);
}
