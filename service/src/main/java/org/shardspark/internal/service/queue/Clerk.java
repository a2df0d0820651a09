package org.shardspark.internal.service.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.shardspark.internal.service.state.Order;
import org.shardspark.internal.service.state.Standing;
import org.shardspark.internal.service.state.StateFolder;

/**
 * Keeps the files of requests. A request's record in {@code queue/} is the first to be written and
 * the last to go, so a driver that finds one knows that there is something left to do.
 */
public final class Clerk {
  private final StateFolder state;
  private final Consumer<String> log;

  /** What {@code progress/} holds. Only {@link #note} uses it. */
  private final Map<String, Standing> noted = new HashMap<>();

  public Clerk(StateFolder state, Consumer<String> log) {
    this.state = state;
    this.log = log;
  }

  /** The requests that earlier drivers have accepted and not ended, the oldest first. */
  public List<Standing> recover() {
    List<Standing> open = new ArrayList<>();
    Set<String> withNews = state.progress().names().keySet();
    for (String name : state.queue().names().keySet()) {
      Optional<Standing> accepted = state.queue().read(name);
      if (accepted.isEmpty()) {
        log.accept("Request " + name + " is dropped: its record was not written to its end.");
        state.queue().delete(name);
      } else if (state.archive().find(name).isPresent()) {
        removeInput(accepted.get().order());
        clear(name);
      } else {
        Optional<Standing> news =
            withNews.contains(name) ? state.progress().read(name) : Optional.empty();
        news.ifPresent(latest -> noted.put(name, latest));
        open.add(news.orElse(accepted.get()));
      }
    }
    withNews.stream().filter(name -> !noted.containsKey(name)).forEach(state.progress()::delete);
    // The others are those of checks of keys.
    state.runs().list().keySet().stream()
        .filter(name -> !Order.couldName(name))
        .forEach(state.runs()::delete);
    open.sort(Comparator.comparingLong(standing -> standing.order().acceptedMillis()));
    return open;
  }

  /** Stores the news of all open requests, for operators and for the next driver. */
  public void note(List<Standing> open) {
    Set<String> gone = new HashSet<>(noted.keySet());
    for (Standing standing : open) {
      String name = standing.order().name();
      gone.remove(name);
      if (standing.timeline().size() > 1 && !standing.equals(noted.get(name))) {
        state.progress().write(name, standing);
        noted.put(name, standing);
      }
    }
    for (String name : gone) {
      state.progress().delete(name);
      noted.remove(name);
    }
  }

  void accept(Standing first) {
    state.queue().write(first.order().name(), first);
  }

  Optional<Standing> findEnded(String name) {
    return state.archive().find(name);
  }

  void end(Standing last) {
    state.archive().add(last);
    removeInput(last.order());
  }

  /** Comes after {@link #end}. No client has to wait for it. */
  void clear(String name) {
    state.runs().delete(name);
    state.queue().delete(name);
  }

  private void removeInput(Order order) {
    state.uploads().delete(order.input().file());
  }
}
