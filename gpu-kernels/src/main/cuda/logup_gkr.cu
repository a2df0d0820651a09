// Builds the layers of LogUp-GKR, and sums their rounds two at a time. That takes half as many
// trips to the host as single rounds do, and two thirds of the traffic.
#include "lookup_layers.cuh"

constexpr u32 LAYER_THREADS = 128;

template <class Source>
DEVICE void build_layer(const Source& source, const StoredLayer& target) {
  Tile tile = target.layout.tile();
  auto below = source.part(tile);
  auto above = target.part(tile);
  tile.for_each_entry([&](u32 index, bool exists) {
    if (exists) above.store(index, added(below.pair(index)));
  });
}

DEVICE Ext shuffled(Ext value, u32 difference) {
#pragma unroll
  for (int k = 0; k < 4; k++)
    value.c[k].bits = __shfl_xor_sync(ALL_LANES, value.c[k].bits, difference);
  return value;
}

// Of two values that this lane and another each hold, this lane gets the total of one.
DEVICE Ext total_of_either(Ext low, Ext high, u32 difference) {
  bool is_high = threadIdx.x & difference;
  return (is_high ? high : low) + shuffled(is_high ? low : high, difference);
}

struct Product {
  Ext left, right;

  DEVICE Product from_lane(u32 difference) const {
    return {shuffled(left, difference), shuffled(right, difference)};
  }
  DEVICE Product operator+(Product b) const { return {left + b.left, right + b.right}; }
  DEVICE Product operator-(Product b) const { return {left - b.left, right - b.right}; }
};

// With mu = 1 / lambda, the summand over lambda is d0 * (n1 + mu * d1) + n0 * d1 - mu. On a square
// it is quadratic in X and in Y, so it follows from its values at the corners, its leading
// coefficient along each edge, and its coefficient of X^2 Y^2. Four neighbouring lanes take a
// corner each.
struct SquareSums {
  LazyExt corner, along_x, along_y, centre;
  Ext weights = {};

  // The two lanes of an edge take one of the summand's products each, and those of a diagonal take
  // the same one.
  template <class Numerator>
  DEVICE void add(const Fractions<Numerator, 2>& entry, Ext weight, Ext mu) {
    Product even = {entry.d[0] * weight, LazyExt(extend(entry.n[1]), entry.d[1], mu).value()};
    Product odd = {entry.n[0] * weight, entry.d[1]};
    bool is_odd = (threadIdx.x ^ threadIdx.x >> 1) & 1;
    Product own = is_odd ? odd : even, other = is_odd ? even : odd;
    Product x = own - other.from_lane(1), y = own - other.from_lane(2), both = x + x.from_lane(3);
    corner.add(own.left, own.right).add(other.left, other.right);
    along_x.add(x.left, x.right);
    along_y.add(y.left, y.right);
    centre.add(both.left, both.right);
    weights = weights + weight;
  }

  // Lane 4k + c gets the warp's total of the k-th of those four sums, in the lanes of corner c.
  DEVICE Ext total(Ext mu) {
    Ext half =
        total_of_either(total_of_either(corner.add(-weights, mu).value(), along_x.value(), CORNERS),
                        total_of_either(along_y.value(), centre.value(), CORNERS), 2 * CORNERS);
    return half + shuffled(half, 4 * CORNERS);
  }
};

// A lookup weighs the weight of its family of 2^log_family lookups, times that of its place there.
struct Rounds {
  static constexpr u32 SUMS = 4 * CORNERS;

  Ext mu;
  const Ext* family_weights;
  const Ext* member_weights;
  u32 log_family;
  const Ext* eq;
  Mailbox mailbox;

  template <class EntryAt>
  DEVICE void sum(Tile tile, EntryAt entry_at) const {
    __shared__ Ext totals[LAYER_THREADS / WARP][SUMS];
    Ext lookup_weight = family_weights[tile.lookup >> log_family] *
                        member_weights[tile.lookup & ((1u << log_family) - 1)];
    SquareSums sums;
    tile.for_each_entry([&](u32 index, bool exists) {
      Ext weight = exists ? eq[index / CORNERS] : Ext{};
      sums.add(entry_at(index, exists), weight, mu);
    });
    if (mailbox.sums.counters == nullptr) return;
    Ext total = sums.total(mu) * lookup_weight;
    if (threadIdx.x % WARP < SUMS) totals[threadIdx.x / WARP][threadIdx.x % WARP] = total;
    __syncthreads();
    if (threadIdx.x < 4 * SUMS) {
      u64 word = 0;
#pragma unroll
      for (u32 warp = 0; warp < LAYER_THREADS / WARP; warp++)
        word += totals[warp][threadIdx.x / 4].c[threadIdx.x % 4].bits;
      add_to(mailbox.sums.slot(0) + threadIdx.x, word);
    }
    mailbox.publish_if_last(SUMS);
  }
};

// Binds X and Y: corner c weighs eq of their challenges and c, and the four weights add up to one.
struct Binding {
  Ext later_weights[CORNERS - 1];

  template <class Value>
  DEVICE Ext of(Value first, Value second, Value third, Value fourth) const {
    return LazyExt(extend(first), second - first, later_weights[0])
        .add(third - first, later_weights[1])
        .add(fourth - first, later_weights[2])
        .value();
  }

  template <class Part>
  DEVICE Entry of_square(const Part& part, u32 square) const {
    auto low = part.pair(2 * square), high = part.pair(2 * square + 1);
    Entry entry;
#pragma unroll
    for (int i = 0; i < 2; i++) {
      entry.n[i] = of(low.n[i], low.n[2 + i], high.n[i], high.n[2 + i]);
      entry.d[i] = of(low.d[i], low.d[2 + i], high.d[i], high.d[2 + i]);
    }
    return entry;
  }
};

template <class Source>
DEVICE void first_rounds(const Source& source, const Rounds& rounds) {
  Tile tile = source.layout.tile();
  auto part = source.part(tile);
  rounds.sum(tile, [&](u32 index, bool) { return part.entry(index); });
}

// Binds the last two variables on the way to the sums over the next two.
template <class Source>
DEVICE void later_rounds(const Source& source, const Rounds& rounds, const Binding& binding,
                         const StoredLayer& target) {
  Tile tile = target.layout.tile();
  auto unbound = source.part(tile);
  auto bound = target.part(tile);
  rounds.sum(tile, [&](u32 index, bool exists) {
    Entry entry = binding.of_square(unbound, index);
    if (exists) bound.store(index, entry);
    return entry;
  });
}

#define LAYER_KERNELS(name, Source)                                                                \
  KERNEL __launch_bounds__(LAYER_THREADS, 4)                                                       \
      gkr_build_##name(const __grid_constant__ Source source, StoredLayer target) {                \
    build_layer(source, target);                                                                   \
  }                                                                                                \
  KERNEL __launch_bounds__(LAYER_THREADS, 4)                                                       \
      gkr_sum_##name(const __grid_constant__ Source source, Rounds rounds) {                       \
    first_rounds(source, rounds);                                                                  \
  }                                                                                                \
  KERNEL __launch_bounds__(LAYER_THREADS, 4) gkr_fold_##name(                                      \
      const __grid_constant__ Source source, Rounds rounds, Binding binding, StoredLayer target) { \
    later_rounds(source, rounds, binding, target);                                                 \
  }

LAYER_KERNELS(bottom, BottomLayer)
LAYER_KERNELS(second, SecondLayer)
LAYER_KERNELS(stored, StoredLayer)
