package org.shardspark.internal.service.queue;

import org.shardspark.internal.service.state.State;

/**
 * How a request has ended. {@code reason} is empty if it was proved, and {@code cycles} 0 if not.
 */
public record Outcome(State state, String reason, long cycles) {
  public static Outcome proved(long cycles) {
    return new Outcome(State.PROVED, "", cycles);
  }

  public static Outcome unproved(State state, String reason) {
    return new Outcome(state, reason, 0);
  }
}
