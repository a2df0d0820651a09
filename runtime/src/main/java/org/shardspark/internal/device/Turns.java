package org.shardspark.internal.device;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.report.Waits;

/** A semaphore that serves in order of arrival, but those who are urgent before all others. */
final class Turns {
  private record Ticket(boolean urgent, long number) {}

  private final Queue<Ticket> waiting =
      new PriorityQueue<>(
          Comparator.comparing((Ticket ticket) -> !ticket.urgent).thenComparing(Ticket::number));
  private final BusyClock clock;
  private long tickets;
  private int free;

  Turns(int atOnce, BusyClock clock) {
    this.clock = clock;
    this.free = atOnce;
  }

  /** Waits for a turn, which lasts until the result is closed. */
  synchronized Resource take(boolean urgent) {
    Ticket ticket = new Ticket(urgent, tickets++);
    waiting.add(ticket);
    try {
      while (free == 0 || !ticket.equals(waiting.peek())) {
        wait();
      }
      free--;
      clock.enter();
      return this::giveBack;
    } catch (InterruptedException e) {
      throw Waits.cancelled();
    } finally {
      waiting.remove(ticket);
      notifyAll();
    }
  }

  private synchronized void giveBack() {
    free++;
    clock.leave();
    notifyAll();
  }
}
