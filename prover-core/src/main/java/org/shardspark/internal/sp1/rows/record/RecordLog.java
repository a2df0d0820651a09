package org.shardspark.internal.sp1.rows.record;

import java.nio.LongBuffer;
import org.shardspark.internal.format.MalformedException;

/**
 * Fills the room for one chip's records, from its start. Words gather in an array first, since a
 * store to an array is quick even before the JVM has compiled it well.
 */
public final class RecordLog {
  private static final int BATCH_WORDS = 256;

  private final String chip;
  private final LongBuffer room;
  private final long[] batch = new long[BATCH_WORDS + 1];
  private int size;

  public RecordLog(String chip, LongBuffer room) {
    this.chip = chip;
    this.room = room;
  }

  public RecordLog put(long word) {
    batch[size] = word;
    return grow(1);
  }

  public RecordLog put(long word, long next) {
    batch[size] = word;
    batch[size + 1] = next;
    return grow(2);
  }

  public void put(long[] words, int start, int count) {
    flush();
    write(words, start, count);
  }

  /** Throws {@link MalformedException} unless the room is just full. */
  public void finish() {
    flush();
    if (room.hasRemaining()) {
      throw miscounted("fewer");
    }
  }

  private RecordLog grow(int words) {
    size += words;
    if (size >= BATCH_WORDS) {
      flush();
    }
    return this;
  }

  private void flush() {
    write(batch, 0, size);
    size = 0;
  }

  private void write(long[] words, int start, int count) {
    if (count > room.remaining()) {
      throw miscounted("more");
    }
    if (count > 0) {
      room.put(words, start, count);
    }
  }

  private MalformedException miscounted(String comparison) {
    return new MalformedException("it gives " + chip + " " + comparison + " rows than it lists");
  }
}
