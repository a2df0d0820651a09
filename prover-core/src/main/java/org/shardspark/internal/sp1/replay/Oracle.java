package org.shardspark.internal.sp1.replay;

import static org.shardspark.internal.format.MalformedException.require;
import static org.shardspark.internal.sp1.checkpoint.Stretch.ENTRY_WORDS;

import java.nio.LongBuffer;

/** Walks the entries of a stretch's oracle, and copies a few at a time to where they read fast. */
final class Oracle {
  private static final int WINDOW_WORDS = 512;

  private final LongBuffer words;
  private final long[] window = new long[WINDOW_WORDS];
  private int at = -ENTRY_WORDS;
  private int filled;

  Oracle(LongBuffer words) {
    this.words = words.duplicate();
  }

  void advance() {
    at += ENTRY_WORDS;
    if (at == filled) {
      refill();
    }
  }

  long clock() {
    return window[at];
  }

  long value() {
    return window[at + 1];
  }

  /** Passes so many entries, and returns a view of them. */
  LongBuffer take(int entries) {
    int start = words.position() - unreadInWindow();
    int length = entries * ENTRY_WORDS;
    requireWords(start + length);
    words.position(start + length);
    at = -ENTRY_WORDS;
    filled = 0;
    return words.slice(start, length);
  }

  boolean isSpent() {
    return !words.hasRemaining() && unreadInWindow() == 0;
  }

  private int unreadInWindow() {
    return filled - at - ENTRY_WORDS;
  }

  private void refill() {
    requireWords(words.position() + ENTRY_WORDS);
    at = 0;
    filled = Math.min(WINDOW_WORDS, words.remaining());
    words.get(window, 0, filled);
  }

  private void requireWords(int end) {
    require(end <= words.limit(), "it has fewer words than its instructions access");
  }
}
