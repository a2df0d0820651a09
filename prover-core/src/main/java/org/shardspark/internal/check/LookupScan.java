package org.shardspark.internal.check;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.shardspark.internal.air.Air;
import org.shardspark.internal.air.Lookup;
import org.shardspark.internal.field.Field;

/** Walks over the lookups that some rows make, with a 64-bit fingerprint of each tuple. */
final class LookupScan {
  /** Fixed, so that a trace always gets the same report. Soundness is the verifier's concern. */
  private static final long SEED = 0x5348524453504b52L;

  interface Visitor {
    /** {@code count} is the multiplicity, negated for a receive, and is not zero. */
    void visit(long fingerprint, int count, int lookup, int offset);
  }

  private final Field field;
  private final Buses buses;
  private final List<Lookup> lookups;
  private final Strip strip;

  /** The weight of the bus, then of each value. So zeros at the end add nothing. */
  private final long[] weights;

  LookupScan(Rows rows) {
    Air air = rows.table().air();
    this.field = air.field();
    this.buses = rows.table().buses();
    this.lookups = air.lookups();
    this.strip = new Strip(rows, air.lookupNodes());
    this.weights = new SplittableRandom(SEED).longs(1L + air.longestTuple()).toArray();
  }

  void run(Visitor visitor) {
    while (strip.advance()) {
      long[] sums = new long[strip.length()];
      for (int index = 0; index < lookups.size(); index++) {
        Lookup lookup = lookups.get(index);
        weigh(lookup, sums);
        int[] multiplicities = strip.values(lookup.multiplicity());
        for (int offset = 0; offset < sums.length; offset++) {
          int count = multiplicities[offset];
          if (count != 0) {
            visitor.visit(
                mix(sums[offset]), lookup.send() ? count : field.negate(count), index, offset);
          }
        }
      }
    }
  }

  /** During a visit, its row. */
  int row(int offset) {
    return strip.firstRow() + offset;
  }

  /** During a visit, its tuple. */
  List<Integer> tuple(int lookup, int offset) {
    return lookups.get(lookup).values().stream().map(node -> strip.values(node)[offset]).toList();
  }

  private void weigh(Lookup lookup, long[] sums) {
    long length = buses.exactLengths() ? lookup.values().size() : 0;
    Arrays.fill(sums, weights[0] * ((length << Integer.SIZE) + lookup.bus() + 1));
    for (int j = 0; j < lookup.values().size(); j++) {
      int[] values = strip.values(lookup.values().get(j));
      long weight = weights[j + 1];
      for (int offset = 0; offset < sums.length; offset++) {
        sums[offset] += weight * values[offset];
      }
    }
  }

  /** SplitMix64's finaliser. Without it, errors in two tuples could cancel in a sum. */
  private static long mix(long sum) {
    long x = (sum ^ sum >>> 30) * 0xbf58476d1ce4e5b9L;
    x = (x ^ x >>> 27) * 0x94d049bb133111ebL;
    return x ^ x >>> 31;
  }
}
