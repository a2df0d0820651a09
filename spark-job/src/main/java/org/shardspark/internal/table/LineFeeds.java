package org.shardspark.internal.table;

import java.io.CharConversionException;
import java.io.IOException;
import java.io.Reader;

/** Text in which every line ends in a line feed. The CSV parser takes only one kind of end. */
final class LineFeeds extends Reader {
  private final Reader source;
  private boolean afterReturn;

  LineFeeds(Reader source) {
    this.source = source;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int end = offset;
    while (end == offset && length > 0) {
      int count = source.read(target, offset, length);
      if (count < 0) {
        return count;
      }
      for (int i = offset; i < offset + count; i++) {
        char next = target[i];
        if (next == 0) {
          // The parser would take it for a space. It marks a workbook, or UTF-16 without a mark.
          throw new CharConversionException();
        }
        if (next != '\n' || !afterReturn) {
          target[end++] = next == '\r' ? '\n' : next;
        }
        afterReturn = next == '\r';
      }
    }
    return end - offset;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
