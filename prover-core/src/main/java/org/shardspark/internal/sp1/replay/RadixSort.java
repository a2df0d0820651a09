package org.shardspark.internal.sp1.replay;

import java.util.Arrays;

/** A stable sort of unsigned keys, from their lowest digit on, that skips bits which all share. */
final class RadixSort {
  private static final int DIGIT_BITS = 11;

  private long[] keys;
  private int[] indices;
  private long[] spareKeys;
  private int[] spareIndices;

  private RadixSort(long[] keys) {
    this.keys = keys;
    this.indices = new int[keys.length];
    this.spareKeys = new long[keys.length];
    this.spareIndices = new int[keys.length];
    Arrays.setAll(indices, i -> i);
  }

  /** The keys' indices, in the keys' order. It overwrites the keys. */
  static int[] order(long[] keys) {
    long unsortedBits = 0;
    for (long key : keys) {
      unsortedBits |= key ^ keys[0];
    }
    RadixSort sort = new RadixSort(keys);
    while (unsortedBits != 0) {
      int shift = Long.numberOfTrailingZeros(unsortedBits);
      sort.distribute(shift, sort.starts(shift));
      unsortedBits &= -1L << shift << DIGIT_BITS;
    }
    return sort.indices;
  }

  private int[] starts(int shift) {
    int[] starts = new int[(1 << DIGIT_BITS) + 1];
    for (long key : keys) {
      starts[digit(key, shift) + 1]++;
    }
    for (int digit = 1; digit < starts.length; digit++) {
      starts[digit] += starts[digit - 1];
    }
    return starts;
  }

  private void distribute(int shift, int[] starts) {
    long[] sortedKeys = spareKeys;
    int[] sortedIndices = spareIndices;
    for (int i = 0; i < keys.length; i++) {
      int place = starts[digit(keys[i], shift)]++;
      sortedKeys[place] = keys[i];
      sortedIndices[place] = indices[i];
    }
    spareKeys = keys;
    spareIndices = indices;
    keys = sortedKeys;
    indices = sortedIndices;
  }

  private static int digit(long key, int shift) {
    return (int) (key >>> shift) & ((1 << DIGIT_BITS) - 1);
  }
}
