// Builds the layers of LogUp-GKR and sums the rounds over their rows.
#include "lookup_layers.cuh"
#include "sums.cuh"

constexpr u32 LAYER_THREADS = 128;

struct Fraction {
  Ext n, d;
};

// Entry `i` of the two that a quad becomes in the layer above.
struct AddFractions {
  template <class Numerator>
  DEVICE Fraction operator()(const Quad<Numerator>& q, int i) const {
    Ext d0 = q.d[2 * i], d1 = q.d[2 * i + 1];
    return {LazyExt().add(q.n[2 * i], d1).add(q.n[2 * i + 1], d0).value(), d0 * d1};
  }
};

// Entry `i` of the two that a quad becomes when the round's variable is bound.
struct Fold {
  Ext challenge;

  template <class Numerator>
  DEVICE Fraction operator()(const Quad<Numerator>& q, int i) const {
    return {line_at(q.n[i], q.n[i + 2], challenge), line_at(q.d[i], q.d[i + 2], challenge)};
  }
};

template <class Source, class Halve>
DEVICE Quad<Ext> halved(const Source& source, Place place, Halve halve) {
  Quad<Ext> result;
#pragma unroll
  for (u32 half = 0; half < 2; half++) {
    auto quad = source.load({place.segment, place.lookup, 2 * place.quad + half});
#pragma unroll
    for (u32 i = 0; i < 2; i++) {
      Fraction fraction = halve(quad, i);
      result.n[2 * half + i] = fraction.n;
      result.d[2 * half + i] = fraction.d;
    }
  }
  return result;
}

template <class Source>
DEVICE void build_layer(const Source& source, const StoredLayer& target) {
  u32 item = grid_thread();
  if (item >= target.layout.quads) return;
  Place place = target.layout.place_of(item);
  target.store(place, halved(source, place, AddFractions{}));
}

// The summand over lambda, d0 * (n1 + mu * d1) + n0 * d1 - mu with mu = 1 / lambda, has one
// product fewer than the summand itself.
struct Round {
  Ext mu;
  const Ext* lookup_weights;
  const Ext* eq;
  Mailbox mailbox;

  template <class QuadAt>
  DEVICE void sum(const Layout& layout, QuadAt quad_at) const {
    LazyExt at_zero, at_two;
    for (u32 item = grid_thread(); item < layout.quads; item += grid_threads()) {
      Place place = layout.place_of(item);
      auto q = quad_at(place);
      Ext weight = lookup_weights[layout.lookup_of(place)] * eq[place.quad];
      at_zero.add(summand(q.n[0], q.n[1], q.d[0], q.d[1]), weight);
      at_two.add(summand(line_at_two(q.n[0], q.n[2]), line_at_two(q.n[1], q.n[3]),
                         line_at_two(q.d[0], q.d[2]), line_at_two(q.d[1], q.d[3])),
                 weight);
    }
    mailbox.add_and_publish(at_zero.value(), at_two.value());
  }

  template <class Numerator>
  DEVICE Ext summand(Numerator n0, Numerator n1, Ext d0, Ext d1) const {
    Ext shifted = LazyExt(extend(n1)).add(d1, mu).value();
    return LazyExt(-mu).add(d0, shifted).add(n0, d1).value();
  }
};

template <class Source>
DEVICE void first_round(const Source& source, const Round& round) {
  round.sum(source.layout, [&](Place place) { return source.load(place); });
}

// Binds the last round's variable on the way to this round's sums.
template <class Source>
DEVICE void later_round(const Source& source, const Round& round, Ext challenge,
                        const StoredLayer& target) {
  round.sum(target.layout, [&](Place place) {
    Quad<Ext> quad = halved(source, place, Fold{challenge});
    target.store(place, quad);
    return quad;
  });
}

#define LAYER_KERNELS(name, Source)                                                                \
  KERNEL __launch_bounds__(LAYER_THREADS, 4) gkr_build_##name(Source source, StoredLayer target) { \
    build_layer(source, target);                                                                   \
  }                                                                                                \
  KERNEL __launch_bounds__(LAYER_THREADS, 4) gkr_sum_##name(Source source, Round round) {          \
    first_round(source, round);                                                                    \
  }                                                                                                \
  KERNEL __launch_bounds__(LAYER_THREADS, 4)                                                       \
      gkr_fold_##name(Source source, Round round, Ext challenge, StoredLayer target) {             \
    later_round(source, round, challenge, target);                                                 \
  }

LAYER_KERNELS(bottom, BottomLayer)
LAYER_KERNELS(joined, JoinedLayer)
LAYER_KERNELS(stored, StoredLayer)
