package org.shardspark.internal.program;

import java.util.List;

/** Gathers what a guest prints, so that its reader gets whole lines in few messages. */
public final class GuestLog {
  /** {@code first} counts the lines before these. It is the same in every run of one input. */
  public interface Reader {
    void lines(long first, List<String> lines);
  }

  private final StringBuilder unsent = new StringBuilder();
  private final Reader reader;
  private long sentLines;

  public GuestLog(Reader reader) {
    this.reader = reader;
  }

  /** With a mark, so that no guest can pass its lines off as the job's. */
  public static String marked(String line) {
    return "guest: " + line;
  }

  public void add(String text) {
    unsent.append(text);
  }

  public void sendWholeLines() {
    send(unsent.lastIndexOf("\n") + 1);
  }

  /** Once the guest has halted or failed. */
  public void sendAll() {
    send(unsent.length());
  }

  private void send(int length) {
    if (length > 0) {
      List<String> lines = unsent.substring(0, length).lines().toList();
      reader.lines(sentLines, lines);
      sentLines += lines.size();
      unsent.delete(0, length);
    }
  }
}
