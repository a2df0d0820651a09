package org.shardspark.internal.sp1.checkpoint;

import static org.shardspark.internal.format.MalformedException.require;

import java.nio.LongBuffer;

/** Unsigned 64-bit words, which are read in place. A length is checked before it is used. */
final class WordReader {
  /** SP1's clocks and addresses have so many bits. */
  private static final int NARROW_BITS = 48;

  private final LongBuffer words;

  WordReader(LongBuffer words) {
    this.words = words.slice();
  }

  int remaining() {
    return words.remaining();
  }

  long word() {
    return take(1, 1).get(0);
  }

  long clock() {
    long clock = word();
    require(
        clock >>> NARROW_BITS == 0 && clock % Stretch.CYCLE_CLOCKS == 1,
        "it has a clock that no cycle has");
    return clock;
  }

  long address() {
    long address = word();
    require(address >>> NARROW_BITS == 0, "it has an address of more than 48 bits");
    return address;
  }

  /** A view of the next {@code count} items. */
  LongBuffer take(long count, int wordsPerItem) {
    require(
        count >= 0 && count <= words.remaining() / wordsPerItem,
        "it is truncated, or a length in it is wrong");
    LongBuffer items = words.slice(words.position(), (int) count * wordsPerItem);
    words.position(words.position() + items.capacity());
    return items;
  }

  void skip(int count) {
    take(count, 1);
  }

  WordReader section(long length) {
    return new WordReader(take(length, 1));
  }

  void finish() {
    require(!words.hasRemaining(), "it has spare words");
  }
}
