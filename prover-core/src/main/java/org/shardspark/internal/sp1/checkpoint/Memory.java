package org.shardspark.internal.sp1.checkpoint;

import java.nio.LongBuffer;

/** One shard's part of the first and the last values of all words that a run used. */
public record Memory(Words first, Words last) {
  /** The run's last clock and its output's digest, which the public values repeat. */
  private static final int HALT_WORDS = 9;

  /** By rising address, from after {@code previousAddress} on. First values have no clock. */
  public record Words(long previousAddress, LongBuffer items, int stride) {
    public int count() {
      return items.capacity() / stride;
    }

    /** The index may be −1. */
    public long address(int index) {
      return index < 0 ? previousAddress : items.get(index * stride);
    }

    public long value(int index) {
      return items.get(index * stride + 1);
    }

    public long clock(int index) {
      return stride > 2 ? items.get(index * stride + 2) : 0;
    }
  }

  static Memory read(WordReader in) {
    in.skip(HALT_WORDS);
    long beforeFirst = in.address();
    long beforeLast = in.address();
    long firstCount = in.word();
    long lastCount = in.word();
    Words first = new Words(beforeFirst, in.take(firstCount, 2), 2);
    Words last = new Words(beforeLast, in.take(lastCount, 3), 3);
    in.finish();
    return new Memory(first, last);
  }
}
