package org.shardspark.internal.cpu.derive;

import java.util.ArrayList;
import java.util.List;
import org.shardspark.internal.backend.derive.Sender;

/** Consecutive rows of a sender, which are one task. */
record Strip<L>(Sender<L> sender, int first, int rows) {
  static final int MAX_ROWS = 1 << 10;

  /** In the order of the senders and their rows. */
  static <L> List<Strip<L>> of(List<Sender<L>> senders) {
    List<Strip<L>> strips = new ArrayList<>();
    for (Sender<L> sender : senders) {
      for (int first = 0; first < sender.height(); first += MAX_ROWS) {
        strips.add(new Strip<>(sender, first, Math.min(MAX_ROWS, sender.height() - first)));
      }
    }
    return strips;
  }
}
