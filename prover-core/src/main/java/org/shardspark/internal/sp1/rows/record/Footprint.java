package org.shardspark.internal.sp1.rows.record;

import java.util.ArrayList;
import java.util.List;

/**
 * What a precompile does to memory, in order. The oracle has one entry for a word that is read or
 * only looked at, and two for a word that is written: the word before, and the word after.
 */
public record Footprint(List<Access> accesses, int entries) {
  private static final Footprint NONE = new Footprint(List.of(), 0);

  /**
   * The word {@code word} from the address in {@code argument} on is accessed {@code delay} clocks
   * after the call, and its earlier clock and value are the call's entry {@code entry}.
   */
  public record Access(int argument, int word, int delay, int entry, boolean writes) {}

  /** x ← f(x, y). */
  static Footprint combining(int xWords, int yWords) {
    return NONE.skip(xWords).read(1, 0, yWords, 0).write(0, 0, xWords, 1);
  }

  static Footprint combining(int words) {
    return combining(words, words);
  }

  /** x ← f(x). */
  static Footprint transforming(int words) {
    return NONE.skip(words).write(0, 0, words, 0);
  }

  /** Three numbers of 256 bits give a low half and a high half. */
  static Footprint withCarry() {
    return NONE.read(0, 0, 4, 0)
        .read(1, 0, 4, 1)
        .read(2, 0, 4, 2)
        .write(3, 0, 4, 3)
        .write(4, 0, 4, 4);
  }

  static Footprint decompression() {
    return NONE.read(0, 4, 4, 0).write(0, 0, 4, 1);
  }

  static Footprint keccak() {
    return NONE.read(0, 0, 25, 0).write(0, 0, 25, 1);
  }

  static Footprint shaExtension() {
    Footprint steps = NONE;
    for (int word = 16; word < 64; word++) {
      int delay = word - 15;
      for (int back : List.of(15, 2, 16, 7)) {
        steps = steps.read(0, word - back, 1, delay);
      }
      steps = steps.write(0, word, 1, delay);
    }
    return steps;
  }

  static Footprint shaCompression() {
    return NONE.read(1, 0, 8, 0).read(0, 0, 64, 1).write(1, 0, 8, 2);
  }

  private Footprint skip(int words) {
    return new Footprint(accesses, entries + words);
  }

  private Footprint read(int argument, int firstWord, int words, int delay) {
    return then(argument, firstWord, words, delay, /* writes= */ false);
  }

  private Footprint write(int argument, int firstWord, int words, int delay) {
    return then(argument, firstWord, words, delay, /* writes= */ true);
  }

  private Footprint then(int argument, int firstWord, int words, int delay, boolean writes) {
    int step = writes ? 2 : 1;
    List<Access> all = new ArrayList<>(accesses);
    for (int i = 0; i < words; i++) {
      all.add(new Access(argument, firstWord + i, delay, entries + step * i, writes));
    }
    return new Footprint(List.copyOf(all), entries + step * words);
  }
}
