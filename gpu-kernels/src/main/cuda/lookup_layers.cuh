// The layers of LogUp-GKR, in quads: four consecutive fractions of one lookup. A quad is one pair
// of the layer's sumcheck. Both adding fractions and folding make one quad out of two.
#pragma once

#include "extension.cuh"

// Numerators are base elements in the bottom layer only.
template <class Numerator>
struct Quad {
  Numerator n[4];
  Ext d[4];

  static DEVICE Quad padding() { return {{}, {Ext::one(), Ext::one(), Ext::one(), Ext::one()}}; }
};

// A table's part of a layer: `quads` quads for each of its lookups, from `start` on.
struct alignas(16) Segment {
  u32 start;
  u32 quads;
  u32 first_lookup;
  u32 lookups;
};

struct Place {
  u32 segment;
  u32 lookup;  // within the segment
  u32 quad;
};

// Only tables with rows and lookups have a segment.
struct Layout {
  const Segment* segments;
  u32 segment_count;
  u32 quads;

  // The order of work is by tiles of rows and then by lookup, so that the lookups of a table find
  // its columns and the eq table in cache.
  DEVICE Place place_of(u32 item) const {
    constexpr u32 TILE = 256;
    u32 index = 0;
    for (u32 step = 1u << (31 - __clz(segment_count)); step != 0; step >>= 1) {
      if (index + step < segment_count && segments[index + step].start <= item) index += step;
    }
    Segment segment = segments[index];
    u32 tile_start = (item - segment.start) / (TILE * segment.lookups) * TILE;
    u32 within = item - segment.start - tile_start * segment.lookups;
    u32 tile_size = min(TILE, segment.quads - tile_start);
    return {index, within / tile_size, tile_start + within % tile_size};
  }

  DEVICE u32 lookup_of(Place place) const {
    return segments[place.segment].first_lookup + place.lookup;
  }
};

// A layer in memory: eight planes, one for each coefficient of numerator and denominator.
struct StoredLayer {
  using Numerator = Ext;

  Layout layout;
  Run<Fp, 4>* planes;

  DEVICE Run<Fp, 4>* address(Place place) const {
    Segment segment = layout.segments[place.segment];
    return planes + (segment.start + place.lookup * segment.quads + place.quad);
  }

  DEVICE Quad<Ext> load(Place place) const {
    if (place.quad >= layout.segments[place.segment].quads) return Quad<Ext>::padding();
    const Run<Fp, 4>* source = address(place);
    Quad<Ext> quad;
#pragma unroll
    for (u32 k = 0; k < 4; k++) {
      Run<Fp, 4> n = source[size_t(k) * layout.quads], d = source[size_t(k + 4) * layout.quads];
#pragma unroll
      for (u32 i = 0; i < 4; i++) quad.n[i].c[k] = n[i], quad.d[i].c[k] = d[i];
    }
    return quad;
  }

  DEVICE void store(Place place, const Quad<Ext>& quad) const {
    Run<Fp, 4>* target = address(place);
#pragma unroll
    for (u32 k = 0; k < 4; k++) {
      Run<Fp, 4> n, d;
#pragma unroll
      for (u32 i = 0; i < 4; i++) n[i] = quad.n[i].c[k], d[i] = quad.d[i].c[k];
      target[size_t(k) * layout.quads] = n;
      target[size_t(k + 4) * layout.quads] = d;
    }
  }
};

struct Term {
  Ext weight;  // In a numerator, a base element.
  const Fp* column;
};

// A lookup's numerator and denominator as affine forms. The denominator's terms follow the
// numerator's, and their number is even.
struct LookupForm {
  Ext denominator_constant;
  const Term* terms;
  Fp numerator_constant;
  u32 numerator_terms;
  u32 denominator_terms;
  u32 height;
  u32 aligned;  // whether its columns start and end on 16-byte boundaries
};

// The bottom layer is as large as all others together, so it is computed again at each use.
struct BottomLayer {
  using Numerator = Fp;

  Layout layout;
  const LookupForm* forms;

  DEVICE Quad<Fp> load(Place place) const {
    LookupForm form = forms[layout.lookup_of(place)];
    u32 row = 4 * place.quad;
    if (row >= form.height) return Quad<Fp>::padding();
    return load(form, row);
  }

  // From a row of the table that is a multiple of four.
  static DEVICE Quad<Fp> load(const LookupForm& form, u32 row) {
    if (form.aligned) {
      return evaluate(form, [=](const Fp* column) { return Run<Fp, 4>::load(column + row); });
    }
    u32 last = form.height - 1;
    Quad<Fp> quad = evaluate(form, [=](const Fp* column) {
      return Run<Fp, 4>{{column[row], column[min(row + 1, last)], column[min(row + 2, last)],
                         column[min(row + 3, last)]}};
    });
#pragma unroll
    for (u32 i = 1; i < 4; i++) {
      if (row + i > last) quad.n[i] = {}, quad.d[i] = Ext::one();
    }
    return quad;
  }

  template <class Rows>
  static DEVICE Quad<Fp> evaluate(const LookupForm& form, Rows rows_of) {
    Quad<Fp> quad;
    LazyExt denominators[4];
#pragma unroll
    for (u32 i = 0; i < 4; i++)
      quad.n[i] = form.numerator_constant, denominators[i] = form.denominator_constant;
    const Term* term = form.terms;
#pragma unroll 1
    for (u32 t = 0; t < form.numerator_terms; t++, term++) {
      Run<Fp, 4> rows = rows_of(term->column);
#pragma unroll
      for (u32 i = 0; i < 4; i++) quad.n[i] = quad.n[i] + rows[i] * term->weight.c[0];
    }
#pragma unroll 1
    for (u32 t = 0; t < form.denominator_terms; t += 2, term += 2) {
      Run<Fp, 4> first = rows_of(term[0].column), second = rows_of(term[1].column);
      Ext first_weight = term[0].weight, second_weight = term[1].weight;
#pragma unroll
      for (u32 i = 0; i < 4; i++)
        denominators[i].add(first[i], first_weight, second[i], second_weight);
    }
#pragma unroll
    for (u32 i = 0; i < 4; i++) quad.d[i] = denominators[i].value();
    return quad;
  }
};

// Lookups of one height, from `first_row` on among the rows of all lookups.
struct alignas(16) Tier {
  u32 first_row;
  u32 log_height;
  u32 first_form;
};

// A bottom layer whose lookups are pieces of 2^log_rows rows, cut from those of all forms end to
// end. The last tier has no forms and starts the padding.
struct JoinedLayer {
  using Numerator = Fp;

  Layout layout;
  const LookupForm* forms;
  const Tier* tiers;
  u32 last_tier;
  u32 log_rows;

  DEVICE Quad<Fp> load(Place place) const {
    u32 row = (place.lookup << log_rows) + 4 * place.quad, index = 0;
    for (u32 step = 1u << (31 - __clz(last_tier)); step != 0; step >>= 1) {
      if (index + step <= last_tier && tiers[index + step].first_row <= row) index += step;
    }
    if (index == last_tier || 4 * place.quad >> log_rows != 0) return Quad<Fp>::padding();
    Tier tier = tiers[index];
    row -= tier.first_row;
    const LookupForm& form = forms[tier.first_form + (row >> tier.log_height)];
    row &= (1u << tier.log_height) - 1;
    return BottomLayer::evaluate(form,
                                 [=](const Fp* column) { return Run<Fp, 4>::load(column + row); });
  }
};
