// What a scan has found, as `Findings.java` lays it out. The order of the threads does not matter.
#pragma once

#include "ptx.cuh"

using Word = unsigned long long;

// Every word of a scan starts as this, so a sum is kept as one less than it is.
constexpr Word NONE = ~0ull;

constexpr u32 ITEM_BITS = 24, ROW_BITS = 28;

DEVICE Word location_of(u32 table, u32 row, u32 item) {
  return (Word(table) << ROW_BITS | row) << ITEM_BITS | item;
}

// Past this multiprocessor's cache.
DEVICE Word current(const Word* word) { return *static_cast<const volatile Word*>(word); }

// Atomics on one word run one after another, and a tuple may have 10^7 uses. So lanes that add to
// the same word do so as one, and a location that cannot be the least costs only a read.
DEVICE void add_together(Word* word, u32 value) {
  u32 peers = __match_any_sync(__activemask(), reinterpret_cast<Word>(word));
  Word low = __reduce_add_sync(peers, value & 0xffff), high = __reduce_add_sync(peers, value >> 16);
  if (threadIdx.x % 32 + 1 == __ffs(peers)) atomicAdd(word, low + (high << 16));
}

DEVICE void lower(Word* word, Word location) {
  if (location < current(word)) atomicMin(word, location);
}

struct Findings {
  Word* words;
  u32 shown;
  u32 items;

  // Of several that lie end to end.
  DEVICE Findings at(u32 index) const {
    return {words + size_t(index) * (shown + 2 * items), shown, items};
  }

  // Each of the first words keeps the least location that reaches it, and hands the others on.
  DEVICE void note(Word location) const {
    Word* item = words + shown + 2 * (location & ((1u << ITEM_BITS) - 1));
    add_together(item + 1, 1);
    lower(item, location);
    if (location > current(words + shown - 1)) return;
#pragma unroll 1
    for (u32 i = 0; i < shown && location != NONE; i++) {
      location = max(location, atomicMin(words + i, location));
    }
  }
};
