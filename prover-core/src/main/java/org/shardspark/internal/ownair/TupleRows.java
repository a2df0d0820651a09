package org.shardspark.internal.ownair;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.field.Bits;

/** Finds the first row of a table that has a tuple. It is a hash table with linear probing. */
final class TupleRows {
  static final int NONE = -1;

  /** 2^64 over the golden ratio. The top bits of a product with it are well spread. */
  private static final long SPREAD = 0x9e3779b97f4a7c15L;

  private final List<int[]> columns;
  private final int logSlots;
  private final int[] slots;

  /** {@code columns} has one for each value of the tuple. */
  TupleRows(List<int[]> columns) {
    this.columns = columns;
    int height = columns.get(0).length;
    this.logSlots = Bits.logCeiling(height) + 1;
    this.slots = new int[1 << logSlots];
    Arrays.fill(slots, NONE);
    int[] tuple = new int[columns.size()];
    for (int row = height - 1; row >= 0; row--) {
      for (int i = 0; i < tuple.length; i++) {
        tuple[i] = columns.get(i)[row];
      }
      slots[slotOf(tuple)] = row;
    }
  }

  int rowOf(int[] tuple) {
    return slots[slotOf(tuple)];
  }

  private int slotOf(int[] tuple) {
    long hash = 0;
    for (int value : tuple) {
      hash = (Long.rotateLeft(hash, Integer.SIZE) ^ value) * SPREAD;
    }
    int slot = (int) (hash >>> (Long.SIZE - logSlots));
    while (slots[slot] != NONE && !holds(slots[slot], tuple)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private boolean holds(int row, int[] tuple) {
    for (int i = 0; i < tuple.length; i++) {
      if (columns.get(i)[row] != tuple[i]) {
        return false;
      }
    }
    return true;
  }
}
