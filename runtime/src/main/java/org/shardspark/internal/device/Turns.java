package org.shardspark.internal.device;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Waits;

/**
 * A semaphore that serves in order of arrival, but those who are urgent before all others. A turn
 * may take several of its places.
 */
final class Turns {
  private record Ticket(boolean urgent, long number) {}

  private final Queue<Ticket> waiting =
      new PriorityQueue<>(
          Comparator.comparing((Ticket ticket) -> !ticket.urgent).thenComparing(Ticket::number));
  private final BusyClock clock;
  private long tickets;
  private int free;

  Turns(int places, BusyClock clock) {
    this.clock = clock;
    this.free = places;
  }

  /** Waits for a turn, which lasts until the result is closed. */
  synchronized Resource take(int places, boolean urgent) {
    Ticket ticket = new Ticket(urgent, tickets++);
    waiting.add(ticket);
    try {
      while (free < places || !ticket.equals(waiting.peek())) {
        wait();
      }
      free -= places;
      clock.enter();
      return () -> giveBack(places);
    } catch (InterruptedException e) {
      throw Waits.cancelled();
    } finally {
      waiting.remove(ticket);
      notifyAll();
    }
  }

  private synchronized void giveBack(int places) {
    free += places;
    clock.leave();
    notifyAll();
  }
}
