package org.shardspark.internal.device;

import java.util.function.LongSupplier;

/** Adds up the time in which at least one of several users is at work. */
final class BusyClock {
  private final LongSupplier nanos;
  private int users;
  private long since;
  private long earlierNanos;

  BusyClock(LongSupplier nanos) {
    this.nanos = nanos;
  }

  synchronized void enter() {
    if (users++ == 0) {
      since = nanos.getAsLong();
    }
  }

  synchronized void leave() {
    if (--users == 0) {
      earlierNanos += nanos.getAsLong() - since;
    }
  }

  synchronized double seconds() {
    return (earlierNanos + (users == 0 ? 0 : nanos.getAsLong() - since)) / 1e9;
  }
}
