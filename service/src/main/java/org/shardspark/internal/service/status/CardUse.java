package org.shardspark.internal.service.status;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The share of the last minute in which each card has had a proof on it. */
public final class CardUse {
  private static final long WINDOW_NANOS = Duration.ofMinutes(1).toNanos();

  private record Sample(long nanos, Map<String, Double> seconds) {}

  private final Deque<Sample> samples = new ArrayDeque<>();

  /** {@code seconds} has each card's busy time so far. */
  public synchronized void add(long nanos, Map<String, Double> seconds) {
    samples.addLast(new Sample(nanos, Map.copyOf(seconds)));
    while (nanos - samples.getFirst().nanos() > WINDOW_NANOS) {
      samples.removeFirst();
    }
  }

  public synchronized List<Snapshot.Card> cards() {
    if (samples.size() < 2) {
      return List.of();
    }
    Sample first = samples.getFirst();
    Sample last = samples.getLast();
    double window = (last.nanos() - first.nanos()) / 1e9;
    return new TreeMap<>(last.seconds())
        .entrySet().stream()
            .map(
                card -> {
                  double busy = card.getValue() - first.seconds().getOrDefault(card.getKey(), 0.0);
                  // A task reports its time as it ends, so some may belong before the window.
                  return new Snapshot.Card(
                      card.getKey(), card.getValue(), Math.min(1, busy / window));
                })
            .toList();
  }
}
