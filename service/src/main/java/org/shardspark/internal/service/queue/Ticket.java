package org.shardspark.internal.service.queue;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.State;

/** A request that has not ended. The {@link RequestQueue}'s lock guards its fields. */
final class Ticket {
  enum Place {
    NONE,
    REGULAR,
    EXPRESS
  }

  final Order order;
  final Diary diary;

  /** The status calls that are held until it ends. */
  final Set<CompletableFuture<Standing>> listeners =
      Collections.newSetFromMap(new IdentityHashMap<>());

  Place place = Place.NONE;
  @Nullable Thread thread;
  long startedMillis;

  /** Whether it has proved too long for the express place. */
  boolean outgrown;

  /** Whether its run was interrupted only to free its place. */
  boolean yields;

  int failedRuns;
  long notBeforeMillis;

  /** Once it is set, the request ends so as soon as it has no thread. */
  @Nullable Outcome outcome;

  Ticket(Standing earlier) {
    this.order = earlier.order();
    this.diary = new Diary(earlier);
  }

  boolean mayStart(long nowMillis) {
    return place == Place.NONE && outcome == null && notBeforeMillis <= nowMillis;
  }

  State state() {
    return startedMillis == 0 ? State.WAITING : State.RUNNING;
  }

  Standing standing() {
    return diary.standing(Outcome.unproved(state(), ""));
  }
}
