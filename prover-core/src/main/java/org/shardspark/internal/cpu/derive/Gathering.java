package org.shardspark.internal.cpu.derive;

import java.util.Arrays;
import java.util.List;
import org.shardspark.internal.backend.derive.GlobalTable;
import org.shardspark.internal.backend.derive.Message;
import org.shardspark.internal.backend.derive.Sender;
import org.shardspark.internal.cpu.device.Cells;
import org.shardspark.internal.cpu.device.Workers;

/** One thread's part in copying the messages that are sent to the rows of the Global chip. */
final class Gathering {
  private static final int NOT_SENT = -1;

  private final Cells cells;
  private final FormReader reader;
  private final double[] values = new double[Strip.MAX_ROWS];

  private Gathering(Cells cells) {
    this.cells = cells;
    this.reader = new FormReader(cells);
  }

  /** Returns how many there are. */
  static int gather(
      Workers workers, Cells cells, GlobalTable table, List<Sender<Message>> senders) {
    List<Strip<Message>> strips = Strip.of(senders);
    long[] firstRows = new long[strips.size() + 1];
    workers.forEach(
        strips.size(),
        () -> {
          Gathering own = new Gathering(cells);
          return s -> firstRows[s + 1] = own.count(strips.get(s));
        });
    Arrays.parallelPrefix(firstRows, Long::sum);
    int messages = table.checkRoomFor(firstRows[strips.size()]);
    workers.forEach(
        strips.size(),
        () -> {
          Gathering own = new Gathering(cells);
          return s -> own.copy(strips.get(s), table, (int) firstRows[s]);
        });
    return messages;
  }

  private long count(Strip<Message> strip) {
    return Arrays.stream(ranks(strip)).filter(rank -> rank != NOT_SENT).count();
  }

  /** For each row and then each lookup, how many of the strip's messages come before its own. */
  private int[] ranks(Strip<Message> strip) {
    List<Message> lookups = strip.sender().lookups();
    int[] ranks = new int[strip.rows() * lookups.size()];
    for (int lookup = 0; lookup < lookups.size(); lookup++) {
      reader.read(strip, lookups.get(lookup).multiplicity(), values);
      for (int row = 0; row < strip.rows(); row++) {
        ranks[row * lookups.size() + lookup] = values[row] == 0 ? NOT_SENT : 0;
      }
    }
    for (int i = 0, next = 0; i < ranks.length; i++) {
      if (ranks[i] != NOT_SENT) {
        ranks[i] = next++;
      }
    }
    return ranks;
  }

  private void copy(Strip<Message> strip, GlobalTable table, int firstRow) {
    List<Message> lookups = strip.sender().lookups();
    int[] ranks = ranks(strip);
    for (int lookup = 0; lookup < lookups.size(); lookup++) {
      for (int value = 0; value < Message.COLUMNS.size(); value++) {
        reader.read(strip, lookups.get(lookup).values().get(value), values);
        long first = table.cell(firstRow, Message.COLUMNS.get(value));
        for (int row = 0; row < strip.rows(); row++) {
          int rank = ranks[row * lookups.size() + lookup];
          if (rank != NOT_SENT) {
            cells.set(first + rank, reader.canonical(values[row]));
          }
        }
      }
    }
  }
}
