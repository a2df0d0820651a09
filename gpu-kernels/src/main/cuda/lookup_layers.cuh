// The layers of LogUp-GKR. An entry is two neighbouring fractions of one lookup, and is one point
// of the layer's sumcheck. A square is four neighbouring entries, which differ in two variables.
#pragma once
#include "lookup_form.cuh"
#include "sums.cuh"

constexpr u32 CORNERS = 4;

using Entry = Fractions<Ext, 2>;

// The entry that two neighbours become in the layer above.
template <class Numerator>
DEVICE Entry added(const Fractions<Numerator, 4>& below) {
  Entry entry;
#pragma unroll
  for (int i = 0; i < 2; i++) {
    Ext d0 = below.d[2 * i], d1 = below.d[2 * i + 1];
    entry.n[i] = LazyExt({}, below.n[2 * i], d1).add(below.n[2 * i + 1], d0).value();
    entry.d[i] = d0 * d1;
  }
  return entry;
}

// Lookups of one height, with `squares` squares each.
struct Segment {
  u32 first_tile;
  u32 first_square;
  u32 first_lookup;
  u32 lookups;
  u32 squares;
};

// A warp's work: some squares of one lookup.
struct Tile {
  u32 segment;
  u32 lookup;
  u32 first_entry;
  u32 end_entry;

  // Every lane takes equally many entries, and is told which of them are past the tile's end.
  template <class Use>
  DEVICE void for_each_entry(Use use) const {
#pragma unroll 1
    for (u32 first = first_entry; first < end_entry; first += WARP) {
      u32 entry = first + threadIdx.x % WARP;
      use(entry, entry < end_entry);
    }
  }
};

struct Layout {
  const Segment* segments;
  u32 segment_count;
  u32 squares;
  u32 tiles;
  u32 tile_squares;

  // This warp's, which is empty past the last. Neighbouring warps take the same rows for different
  // lookups, so that they find their table's columns in cache.
  DEVICE Tile tile() const {
    u32 number = grid_thread() / WARP, begun = 0;
    if (number >= tiles) return {};
    for (u32 first = 0; first < segment_count; first += WARP) {
      u32 index = first + threadIdx.x % WARP;
      begun += __popc(
          __ballot_sync(ALL_LANES, index < segment_count && segments[index].first_tile <= number));
    }
    Segment segment = segments[begun - 1];
    u32 within = number - segment.first_tile, first = within / segment.lookups * tile_squares;
    return {begun - 1, segment.first_lookup + within % segment.lookups, CORNERS * first,
            CORNERS * min(first + tile_squares, segment.squares)};
  }
};

// Each kind of layer gives a tile the `Part` that is its lookup's. That has `entry(i)`, and
// `pair(i)` for entries 2i and 2i + 1. Both are padding past the lookup's end.
template <class Part>
DEVICE Fractions<Ext, 4> two_entries(const Part& part, u32 pair) {
  Entry low = part.entry(2 * pair), high = part.entry(2 * pair + 1);
  return {{low.n[0], low.n[1], high.n[0], high.n[1]}, {low.d[0], low.d[1], high.d[0], high.d[1]}};
}

// A layer in memory. Eight squares make a block, which has a line of cache for each of an entry's
// four values at each corner. So accesses are coalesced whether a lane takes one entry, two or
// four.
struct StoredLayer {
  static constexpr u32 BLOCK = 8;

  Layout layout;
  Ext* values;

  struct Part {
    Ext* values;
    u32 first_square;
    u32 squares;

    DEVICE Ext* at(u32 index) const {
      u32 square = first_square + index / CORNERS;
      return values + size_t(square / BLOCK) * (4 * CORNERS * BLOCK) + square % BLOCK +
             index % CORNERS * (4 * BLOCK);
    }

    DEVICE Entry entry(u32 index) const {
      if (index / CORNERS >= squares) return Entry::padding();
      const Ext* first = at(index);
      return {{first[0], first[BLOCK]}, {first[2 * BLOCK], first[3 * BLOCK]}};
    }

    DEVICE Fractions<Ext, 4> pair(u32 index) const { return two_entries(*this, index); }

    DEVICE void store(u32 index, const Entry& entry) const {
      Ext* first = at(index);
      first[0] = entry.n[0], first[BLOCK] = entry.n[1];
      first[2 * BLOCK] = entry.d[0], first[3 * BLOCK] = entry.d[1];
    }
  };

  DEVICE Part part(Tile tile) const {
    Segment segment = layout.segments[tile.segment];
    return {values, segment.first_square + (tile.lookup - segment.first_lookup) * segment.squares,
            segment.squares};
  }
};

// Forms of one height, from `first_row` on among the rows of all forms.
struct alignas(16) Tier {
  u32 first_row;
  u32 log_height;
  u32 first_form;
};

// The bottom layer is as large as all others together, so it is computed again at each use. Each
// lookup has its form, unless there are tiers. It is then a piece of 2^log_rows rows, cut from
// those of all forms end to end. The last tier has no forms and starts the padding.
struct BottomLayer {
  Layout layout;
  const LookupForm* forms;
  const Tier* tiers;
  u32 last_tier;
  u32 log_rows;

  // A piece seldom leaves a form within a tile, so it remembers the last one that it has read.
  struct Part {
    const BottomLayer& layer;
    u32 lookup;
    mutable const LookupForm* form;
    mutable u32 first_row;  // of that form, counted from the piece's first, which may be later
    mutable u32 rows;

    DEVICE Fractions<Fp, 2> entry(u32 index) const { return on_rows<2>(2 * index); }
    DEVICE Fractions<Fp, 4> pair(u32 index) const { return on_rows<4>(4 * index); }

    template <int COUNT>
    DEVICE Fractions<Fp, COUNT> on_rows(u32 row) const {
      if (row >> layer.log_rows != 0 || (row - first_row >= rows && !find_form(row))) {
        return Fractions<Fp, COUNT>::padding();
      }
      return LookupForm(*form).on_rows<COUNT>(row - first_row);
    }

    DEVICE bool find_form(u32 row) const {
      u32 among_all = (lookup << layer.log_rows) + row, index = 0;
      for (u32 step = 1u << (31 - __clz(layer.last_tier)); step != 0; step >>= 1) {
        if (index + step <= layer.last_tier && layer.tiers[index + step].first_row <= among_all)
          index += step;
      }
      if (index == layer.last_tier) return false;
      Tier tier = layer.tiers[index];
      form = layer.forms + tier.first_form + ((among_all - tier.first_row) >> tier.log_height);
      rows = 1u << tier.log_height;
      first_row = row - ((among_all - tier.first_row) & (rows - 1));
      return true;
    }
  };

  DEVICE Part part(Tile tile) const {
    return {*this, tile.lookup, forms + tile.lookup, 0, tiers == nullptr ? ~0u : 0};
  }
};

// The layer above the bottom one, for a proof that has no room to store it.
struct SecondLayer {
  Layout layout;
  BottomLayer bottom;

  struct Part {
    BottomLayer::Part below;

    DEVICE Entry entry(u32 index) const { return added(below.pair(index)); }
    DEVICE Fractions<Ext, 4> pair(u32 index) const { return two_entries(*this, index); }
  };

  DEVICE Part part(Tile tile) const { return {bottom.part(tile)}; }
};
