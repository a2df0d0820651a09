// The passes of `TupleScan.java`. Each computes the bottom layer of LogUp-GKR, whose numerators are
// the multiplicities and whose denominators are the fingerprints of the tuples.
#include "findings.cuh"
#include "lookup_form.cuh"

constexpr u32 LOG_BUCKETS = 12;

// A bucket has a sum for each thread of a block, so a hot tuple's atomics go to many words.
constexpr u32 THREADS = 256;

// Those of one table. blockIdx.x is the lookup, so that neighbouring blocks share rows in cache.
struct Lookups {
  const LookupForm* forms;
  u32 first_item;
  u32 table;

  template <class Visit>
  DEVICE void for_each_use(Visit visit) const {
    u32 item = first_item + blockIdx.x;
    LookupForm form = forms[item];
    for (u32 row = 4 * (blockIdx.y * THREADS + threadIdx.x); row < form.height;
         row += 4 * gridDim.y * THREADS) {
      auto quad = form.on_rows<4>(row);
#pragma unroll
      for (u32 i = 0; i < 4; i++) {
        if (quad.n[i].bits != 0) visit(location_of(table, row + i, item), quad.n[i], quad.d[i]);
      }
    }
  }
};

// The low half of a fingerprint, which is never NONE.
DEVICE Word key_of(Ext tuple) { return Word(tuple.c[1].bits) << 32 | tuple.c[0].bits; }

// The high half, after SplitMix64's finaliser. Were it linear, errors in several tuples could
// cancel.
DEVICE Word hash_of(Ext tuple) {
  Word x = Word(tuple.c[3].bits) << 32 | tuple.c[2].bits;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

DEVICE u32 bucket_of(Word hash) { return hash >> (64 - LOG_BUCKETS); }

// These sums start at zero.
KERNEL sum_buckets(Lookups lookups, Word* sums) {
  lookups.for_each_use([=](Word, Fp multiplicity, Ext tuple) {
    Word hash = hash_of(tuple);
    Fp weight = {u32(hash) & ((1u << 30) - 1)};
    atomicAdd(sums + bucket_of(hash) * THREADS + threadIdx.x, Word((multiplicity * weight).bits));
  });
}

// A thread for each bucket, and a bit.
KERNEL mark_buckets(const Word* sums, u32* unbalanced) {
  u32 bucket = blockIdx.x * blockDim.x + threadIdx.x;
  Word total = 0;
  for (u32 i = 0; i < THREADS; i++) total += sums[bucket * THREADS + i] % P;
  u32 bits = __ballot_sync(~0u, total % P != 0);
  if (bucket % 32 == 0) unbalanced[bucket / 32] = bits;
}

struct Slot {
  Word key;
  Word surplus;
  Word first_use;
};

// The first slot from `start` on that has the key, or that is free and is given it.
DEVICE Slot* claim(Slot* slots, u32 count, u32 start, Word key) {
  for (u32 i = start;; i = i + 1 == count ? 0 : i + 1) {
    Word held = current(&slots[i].key);
    if (held == NONE) held = atomicCAS(&slots[i].key, NONE, key);
    if (held == NONE || held == key) return slots + i;
  }
}

KERNEL tally_tuples(Lookups lookups, const u32* __restrict__ buckets, Slot* slots, u32 count) {
  lookups.for_each_use([=](Word location, Fp multiplicity, Ext tuple) {
    Word hash = hash_of(tuple);
    u32 bucket = bucket_of(hash);
    if ((buckets[bucket / 32] >> bucket % 32 & 1) == 0) return;
    Slot* slot = claim(slots, count, __umulhi(u32(hash), count), key_of(tuple));
    add_together(&slot->surplus, multiplicity.bits);
    lower(&slot->first_use, location);
  });
}

// A thread for each slot. A free one has no surplus.
KERNEL find_surpluses(const Slot* slots, Findings unbalanced, u32 count) {
  u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && (slots[i].surplus + 1) % P != 0) unbalanced.note(slots[i].first_use);
}

// Tuple i has the findings 2i for its senders and 2i + 1 for its receivers.
KERNEL find_uses(Lookups lookups, const Ext* __restrict__ sought, Word* surpluses, Findings uses,
                 u32 count) {
  lookups.for_each_use([=](Word location, Fp multiplicity, Ext tuple) {
#pragma unroll 1
    for (u32 i = 0; i < count; i++) {
      if (key_of(sought[i]) == key_of(tuple) && hash_of(sought[i]) == hash_of(tuple)) {
        u32 canonical = multiplicity.canonical();
        add_together(surpluses + i, canonical);
        uses.at(2 * i + (canonical > P / 2)).note(location);
      }
    }
  });
}
