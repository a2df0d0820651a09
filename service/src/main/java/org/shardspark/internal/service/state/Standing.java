package org.shardspark.internal.service.state;

import java.util.List;

/**
 * All that is known of a request at one moment.
 *
 * @param reason why it has ended without a proof, or empty
 * @param cycles 0 until it is proved
 * @param shards how many have been proved
 * @param lastWords the last lines that its guest has printed
 */
public record Standing(
    Order order,
    State state,
    String reason,
    long cycles,
    int shards,
    List<Event> timeline,
    List<String> lastWords) {
  public record Event(long millis, String text) {}

  public static Standing accepted(Order order) {
    Event first = new Event(order.acceptedMillis(), "Accepted.");
    return new Standing(order, State.WAITING, "", 0, 0, List.of(first), List.of());
  }

  public long updatedMillis() {
    return timeline.isEmpty() ? order.acceptedMillis() : timeline.get(timeline.size() - 1).millis();
  }

  /** From its acceptance to its end, or to now. */
  public long ageMillis() {
    long end = state.hasEnded() ? updatedMillis() : System.currentTimeMillis();
    return Math.max(0, end - order.acceptedMillis());
  }
}
