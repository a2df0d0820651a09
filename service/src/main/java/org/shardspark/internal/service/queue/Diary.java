package org.shardspark.internal.service.queue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.shardspark.internal.format.Printable;
import org.shardspark.internal.program.GuestLog;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;

/** A request's timeline and its guest's last words. It stays small however much is said. */
final class Diary implements Watcher {
  private static final int FIRST_EVENTS = 20;
  private static final int MAX_EVENTS = 100;
  private static final int MAX_LAST_WORDS = 20;
  private static final int MAX_LINE = 500;
  private static final int MAX_REASON_LINES = 40;
  private static final String GUEST = GuestLog.marked("");

  private final Order order;
  private final List<Standing.Event> timeline;
  private final Deque<String> lastWords;
  private int shards;

  Diary(Standing earlier) {
    this.order = earlier.order();
    this.timeline = new ArrayList<>(earlier.timeline());
    this.lastWords = new ArrayDeque<>(earlier.lastWords());
    this.shards = earlier.shards();
  }

  @Override
  public synchronized void accept(String line) {
    if (line.startsWith(GUEST)) {
      lastWords.add(tidy(line.substring(GUEST.length())));
      if (lastWords.size() > MAX_LAST_WORDS) {
        lastWords.remove();
      }
      return;
    }
    timeline.add(new Standing.Event(System.currentTimeMillis(), tidy(line)));
    if (timeline.size() > MAX_EVENTS) {
      Standing.Event dropped = timeline.remove(FIRST_EVENTS + 1);
      timeline.set(FIRST_EVENTS, new Standing.Event(dropped.millis(), "Some events are left out."));
    }
  }

  @Override
  public synchronized void shardDone() {
    shards++;
  }

  /** Each run prints the guest's lines, and counts the shards, from the first. */
  synchronized void beginRun() {
    lastWords.clear();
    shards = 0;
    accept("Started.");
  }

  synchronized int shards() {
    return shards;
  }

  synchronized Standing standing(Outcome now) {
    String reason =
        now.reason()
            .lines()
            .limit(MAX_REASON_LINES)
            .map(Diary::tidy)
            .collect(Collectors.joining("\n"));
    return new Standing(
        order,
        now.state(),
        reason,
        now.cycles(),
        shards,
        List.copyOf(timeline),
        List.copyOf(lastWords));
  }

  private static String tidy(String line) {
    return Printable.of(
        line.codePointCount(0, line.length()) <= MAX_LINE
            ? line
            : line.substring(0, line.offsetByCodePoints(0, MAX_LINE)) + "...");
  }
}
