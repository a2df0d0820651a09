package org.shardspark.internal.service.queue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Chooses which requests run. A free <em>regular</em> place goes to the oldest request of the
 * signer that holds the fewest. When all are taken, one <em>express</em> place goes to the request
 * that looks smallest. If that outgrows it while another wants it, it goes back to wait.
 */
record Places(int regular) {
  /** Shards measure a request alike on every device, which seconds would not. */
  static final int EXPRESS_SHARDS = 8;

  /** For a guest that runs on and cuts no shard. */
  private static final Duration EXPRESS_TIME = Duration.ofMinutes(10);

  /** Among equals the newest goes first, so a long backlog does not stand before it. */
  private static final Comparator<Ticket> SMALLEST =
      Comparator.<Ticket>comparingLong(ticket -> ticket.order.cycleLimit())
          .thenComparingLong(ticket -> ticket.order.input().bytes());

  /** Gives places to {@code tickets}, which are in the order of their acceptance. */
  void assign(Collection<Ticket> tickets, long nowMillis) {
    Map<String, Integer> held = new HashMap<>();
    List<Ticket> wanting = new ArrayList<>();
    for (Ticket ticket : tickets) {
      if (ticket.place == Ticket.Place.REGULAR) {
        held.merge(ticket.order.signer(), 1, Integer::sum);
      } else if (ticket.mayStart(nowMillis) || (isExpress(ticket) && !ticket.yields)) {
        wanting.add(ticket);
      }
    }
    int free = regular - held.values().stream().mapToInt(Integer::intValue).sum();
    for (; free > 0 && !wanting.isEmpty(); free--) {
      Ticket next =
          Collections.min(
              wanting, Comparator.comparingInt(each -> held.getOrDefault(each.order.signer(), 0)));
      wanting.remove(next);
      held.merge(next.order.signer(), 1, Integer::sum);
      next.place = Ticket.Place.REGULAR;
    }
    wanting.removeIf(ticket -> ticket.outgrown || isExpress(ticket));
    if (wanting.isEmpty()) {
      return;
    }
    Optional<Ticket> express = tickets.stream().filter(Places::isExpress).findAny();
    if (express.isEmpty()) {
      Collections.reverse(wanting);
      Collections.min(wanting, SMALLEST).place = Ticket.Place.EXPRESS;
    } else if (hasOutgrown(express.get(), nowMillis)) {
      express.get().outgrown = true;
    }
  }

  private static boolean isExpress(Ticket ticket) {
    return ticket.place == Ticket.Place.EXPRESS;
  }

  private static boolean hasOutgrown(Ticket ticket, long nowMillis) {
    return ticket.diary.shards() > EXPRESS_SHARDS
        || nowMillis - ticket.startedMillis > EXPRESS_TIME.toMillis();
  }
}
