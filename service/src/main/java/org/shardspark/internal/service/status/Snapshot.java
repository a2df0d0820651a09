package org.shardspark.internal.service.status;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardspark.internal.service.queue.RequestQueue;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

/**
 * The service at one moment.
 *
 * @param open the oldest first
 * @param latestEnds the last first
 * @param endCounts under this driver
 */
public record Snapshot(
    List<Standing> open, List<Standing> latestEnds, Map<State, Long> endCounts, List<Card> cards) {
  public record Card(String name, double busySeconds, double busyShare) {}

  public static Snapshot of(RequestQueue queue, CardUse use) {
    Map<State, Long> counts = new TreeMap<>();
    Stream.of(State.values())
        .filter(State::hasEnded)
        .forEach(end -> counts.put(end, queue.endCount(end)));
    return new Snapshot(queue.open(), queue.latestEnds(), counts, use.cards());
  }

  long count(State state) {
    return state.hasEnded()
        ? endCounts.getOrDefault(state, 0L)
        : open.stream().filter(request -> request.state() == state).count();
  }

  long oldestMillis() {
    return open.isEmpty() ? 0 : open.get(0).ageMillis();
  }
}
