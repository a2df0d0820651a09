// The zerocheck's work on whole columns: folding them, and the sweep that adds each column of a
// wide chip times its weight. The sweep is linear, so it is summed at X = 0 and X = 1 only.
#include "chip_layout.cuh"
#include "sums.cuh"

// A thread for each of a block's worth of row pairs, over a few columns.
struct Strip {
  u32 chip;
  u32 first_pair;
  u32 first_column;
  u32 end_column;
  u32 sweeps;
};

struct Sweep {
  const Strip* strips;
  const ChipLayout* chips;
  const Ext* eq;
  Sums sums;

  template <class PairOf>
  DEVICE void run(PairOf pair_of) const {
    Strip strip = strips[blockIdx.x];
    ChipLayout chip = chips[strip.chip];
    u32 j = strip.first_pair + threadIdx.x;
    Ext at_zero = {}, at_one = {};
    if (j < chip.pairs()) {
      LazyExt low, high;
#pragma unroll 2
      for (u32 column = strip.first_column; column < strip.end_column; column++) {
        auto pair = pair_of(chip, column, j);
        Ext weight = chip.weights[chip.constraints + column];
        low.add(pair[0], weight);
        high.add(pair[1], weight);
      }
      at_zero = low.value() * eq[j];
      at_one = high.value() * eq[j];
    }
    if (strip.sweeps) {
      sums.add(0, at_zero);
      sums.add(1, at_one);
    }
  }
};

KERNEL sweep_columns_base(Sweep sweep) {
  sweep.run([](const ChipLayout& chip, u32 column, u32 j) { return chip.pair<Fp>(column, j); });
}

KERNEL sweep_columns_ext(Sweep sweep) {
  sweep.run([](const ChipLayout& chip, u32 column, u32 j) { return chip.pair<Ext>(column, j); });
}

// Binds the last round's variable on the way to this round's sweep. Folded strides are even.
template <class Value>
DEVICE void fold_and_sweep(const Sweep& sweep, const ChipLayout* unfolded_chips, Ext challenge) {
  ChipLayout unfolded = unfolded_chips[sweep.strips[blockIdx.x].chip];
  sweep.run([&](const ChipLayout& chip, u32 column, u32 j) {
    Run<Value, 2> low = unfolded.pair<Value>(column, 2 * j),
                  high = unfolded.pair<Value>(column, 2 * j + 1);
    Run<Ext, 2> pair = {{line_at(low[0], low[1], challenge), line_at(high[0], high[1], challenge)}};
    pair.store(chip.column<Ext>(column) + 2 * j);
    return pair;
  });
}

KERNEL fold_columns_base(Sweep sweep, const ChipLayout* unfolded, Ext challenge) {
  fold_and_sweep<Fp>(sweep, unfolded, challenge);
}

KERNEL fold_columns_ext(Sweep sweep, const ChipLayout* unfolded, Ext challenge) {
  fold_and_sweep<Ext>(sweep, unfolded, challenge);
}
